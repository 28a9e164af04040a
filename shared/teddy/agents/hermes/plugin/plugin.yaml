name: teddy
version: "1"
description: Gives the agent Teddy's scene on the owner's turns, and adds /teddy.
provides_hooks:
  - pre_gateway_dispatch
  - pre_llm_call
