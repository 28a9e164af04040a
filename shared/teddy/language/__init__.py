"""Text in, annotations out. Nothing here knows a database, a profile or a job."""
