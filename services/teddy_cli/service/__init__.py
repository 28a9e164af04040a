"""Keeping `teddy up` running across logins and reboots, with one module for each system."""
