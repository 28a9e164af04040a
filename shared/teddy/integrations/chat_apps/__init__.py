"""Apps that speak OpenAI's chat protocol: what their requests and the answers mean."""
