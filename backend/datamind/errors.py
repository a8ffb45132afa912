"""The one family of errors that a user can act on. Each message names the cause and the next step."""


class DataMindError(Exception):
    """A problem that the user can fix. The command line prints the message and exits with 2."""


class InvalidSetting(DataMindError):
    """A setting, flag or argument has a value that cannot be used."""


class UnreadableData(DataMindError):
    """The source is missing, is not a table, or is past a stated limit."""


class NotFound(DataMindError):
    """No stored thing has this id."""


class WrongState(DataMindError):
    """The request is sound, but what it is about is not ready for it, or is past it."""


class Refused(DataMindError):
    """A hook or the user did not allow a tool call."""


class NeedsApproval(Refused):
    """A tool call has to be approved, and there was nobody to ask."""


class QueryFailed(DataMindError):
    """A database cannot be reached, rejected a query, or stopped it at a limit."""


class Stopping(DataMindError):
    """The server is shutting down. Work that it accepted is kept."""


class StorageError(DataMindError):
    """The data folder or an output folder cannot be used."""


class DatabaseUnavailable(StorageError):
    """The database is down, full or locked. The same request may succeed later."""


class SandboxUnavailable(DataMindError):
    """The sandbox cannot start, or lacks a protection that the script needs."""


class HostUnavailable(DataMindError):
    """Codex is missing or not logged in, or cannot start with DataMind's MCP server."""


class RecallUnavailable(DataMindError):
    """The embedding model cannot be loaded, or the index cannot be used."""


class IndexDamaged(RecallUnavailable):
    """A vector index was deleted or altered. It has been discarded, and can be rebuilt from SQL."""


class ModelError(DataMindError):
    """A model call gave no usable reply."""


class ModelUnavailable(ModelError):
    """No call can succeed until the user acts: an unknown model, a stopped server, a wrong key."""


class ModelTimeout(ModelError):
    """The model did not finish in time."""


class PromptTooLarge(ModelError):
    """The prompt and its reply would not fit the model's context or the provider's limit."""


class BadReply(ModelError):
    """The reply was cut off, or does not fit its schema."""
