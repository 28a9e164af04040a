"""The model behind a real agent."""

import json

from tests.support.stand_ins import Model, Reply


class AgentModel(Model):
    """Answers the agent's turns, and Teddy's briefs as `Model` does. "RECALL x" calls the tool."""

    def __init__(self):
        super().__init__()
        self.turns = []
        """The last user message of each of the agent's requests."""
        self.prompts = []
        """Each of those requests, whole."""
        self.tool_results = []

    def turn(self, text):
        """What the model got for the latest turn in which somebody wrote this."""
        return [content for content in self.turns if text in content][-1]

    def respond(self, request):
        if not request.path.endswith("/chat/completions"):
            return Reply(404)
        messages = request.json["messages"]
        answered = max((n for n, m in enumerate(messages) if m["role"] == "assistant"), default=0)
        last = messages[-1]
        content = "\n".join(str(each["content"]) for each in messages[answered + 1 :] or [last])
        if last["role"] == "user" and content.startswith("{"):
            return super().respond(request)
        self.prompts.append(request.body.decode())
        is_result = any(each["role"] == "tool" for each in messages[answered:])
        (self.tool_results if is_result else self.turns).append(content)
        message, finish = {"role": "assistant", "content": f"Answer {len(self.turns)}."}, "stop"
        if "RECALL " in content and not is_result:
            query = {"query": content.partition("RECALL ")[2].split()[0]}
            function = {"name": "teddy_recall", "arguments": json.dumps(query)}
            call = {
                "index": 0,
                "id": f"c{len(self.turns)}",
                "type": "function",
                "function": function,
            }
            message, finish = message | {"content": None, "tool_calls": [call]}, "tool_calls"
        if not request.json.get("stream"):
            choice = {"index": 0, "message": message, "finish_reason": finish}
            return Reply(body=json.dumps({"choices": [choice]}).encode())
        chunk = json.dumps({"choices": [{"index": 0, "delta": message, "finish_reason": finish}]})
        events = f"data: {chunk}\n\ndata: [DONE]\n\n".encode()
        return Reply(body=events, headers={"content-type": "text/event-stream"})
