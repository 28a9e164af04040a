"""`celery -A teddy_intake.tasks worker`"""

from teddy.queues import Service
from teddy.queues.worker import Duty, celery_app

DUTY = Duty(Service.INTAKE, nudge=lambda runtime, _: None, sweep=lambda runtime: None)
app = celery_app(DUTY)
