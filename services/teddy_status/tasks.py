"""`celery -A teddy_status.tasks worker`"""

from teddy.queues import Service
from teddy.queues.worker import Duty, celery_app

DUTY = Duty(Service.STATUS, nudge=lambda runtime, _: None, sweep=lambda runtime: None)
app = celery_app(DUTY)
