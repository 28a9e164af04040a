name: teddy
version: "2"
description: Tells the agent what Teddy knows on the owner's turns, and adds recall and /teddy.
provides_tools:
  - teddy_recall
provides_hooks:
  - pre_gateway_dispatch
  - pre_llm_call
