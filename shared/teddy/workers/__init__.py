"""Runs a service's duty as a Celery worker."""
