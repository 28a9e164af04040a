"""What a person can ask of Teddy. The command and the API are both thin layers over these."""
