"""Telling the operator of an incident that lasts, and of its end. No alert holds anyone's text."""
