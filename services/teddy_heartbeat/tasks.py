"""`celery -A teddy_heartbeat.tasks worker`"""

from teddy.queues import Service
from teddy.queues.worker import Duty, celery_app
from teddy_heartbeat.settle import settle, sweep

DUTY = Duty(Service.HEARTBEAT, nudge=settle, sweep=sweep)
app = celery_app(DUTY)
