"""Stand-ins that speak each provider's wire format."""

import threading

from tests.llm.loopback import Answer

KEY = "sk-the-right-key"
MODELS = {
    "ollama": "qwen3:4b",
    "groq": "openai/gpt-oss-20b",
    "openai": "gpt-5.4-mini",
    "gemini": "gemini-3.8-flash",
    "anthropic": "claude-sonnet-5-6",
}
HANG = object()


class FakeProvider:
    """Answers chat requests from `replies`, in order. Every successful reply reports 11 tokens in and 7 out."""

    def __init__(self, provider):
        self.provider = provider
        self.model = MODELS[provider]
        self.key = KEY
        self.replies = []
        self.chats = []
        self.released = threading.Event()

    def __call__(self, seen):
        key = seen.headers.get("x-api-key") or seen.headers.get("x-goog-api-key") or seen.headers.get("authorization")
        if self.key and (key or "").removeprefix("Bearer ") != self.key:
            if self.provider == "gemini":
                return self.error(400, "API key not valid. Please pass a valid API key.")
            return self.error(401, f"Incorrect API key provided: {key}")
        if seen.path.endswith("/models"):
            return Answer({"data": [{"id": self.model}]})
        if seen.method == "GET" or seen.path == "/api/show":
            name = seen.body["model"] if seen.body else seen.path.rpartition("/")[2]
            return Answer({"name": name}) if name == self.model else self.error(404, f"model: {name}")
        self.chats.append(seen.body)
        reply = self.replies.pop(0)
        if reply is HANG:
            self.released.wait()
            return self.error(500, "too late")
        return reply if isinstance(reply, Answer) else self.success(reply)

    def error(self, status, message, headers=None):
        kinds = {"type": "not_found_error", "status": "NOT_FOUND"} if status == 404 else {"status": "FAILED"}
        detail = message if self.provider == "ollama" else {"code": status, "message": message, **kinds}
        return Answer({"error": detail}, status, headers or {})

    def success(self, text, cut_off=False):
        message = {"role": "assistant", "content": text}
        reason = "length" if cut_off else "stop"
        match self.provider:
            case "ollama":
                counts = {"prompt_eval_count": 11, "eval_count": 7}
                return Answer({"model": self.model, "message": message, "done": True, "done_reason": reason, **counts})
            case "gemini":
                content = {"role": "model", "parts": [{"text": text}]}
                candidate = {"content": content, "finishReason": "MAX_TOKENS" if cut_off else "STOP"}
                usage = {"promptTokenCount": 11, "candidatesTokenCount": 7, "totalTokenCount": 18}
                return Answer({"candidates": [candidate], "usageMetadata": usage})
            case "anthropic":
                return Answer(
                    {"id": "1", "type": "message", "role": "assistant", "model": self.model}
                    | {"content": [{"type": "text", "text": text}], "usage": {"input_tokens": 11, "output_tokens": 7}}
                    | {"stop_reason": "max_tokens" if cut_off else "end_turn"}
                )
        return Answer(
            {"id": "1", "object": "chat.completion", "created": 0, "model": self.model}
            | {"choices": [{"index": 0, "message": message, "finish_reason": reason}]}
            | {"usage": {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}}
        )
