"""`celery -A teddy_heartbeat.tasks worker`"""

from teddy.ambient.settling import settle, sweep
from teddy.queues import Service
from teddy.queues.worker import Duty, celery_app

DUTY = Duty(Service.HEARTBEAT, nudge=settle, sweep=sweep)
app = celery_app(DUTY)
