"""Settings, from `DATAMIND__SECTION__NAME` variables or a `.env` file. docs/settings.md describes each."""

from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, HttpUrl, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from datamind.errors import InvalidSetting

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"

Strategy = Literal["auto", "plan", "code"]
Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
BaseUrl = Annotated[str, AfterValidator(lambda url: str(HttpUrl(url)).rstrip("/"))]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class DataSettings(Section):
    home: Folder = Field(default_factory=lambda: platformdirs.user_data_path("datamind"))
    profile: str = Field(default="default", pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")
    database_url: SecretStr | None = None
    chroma_url: BaseUrl | None = None
    sample_rows: int = Field(default=3, ge=0, le=20)

    @property
    def folder(self) -> Path:
        """Where this profile keeps its database and files."""
        return self.home / "profiles" / self.profile


class FetchSettings(Section):
    max_mb: int = Field(default=5000, ge=1)
    connect_timeout_seconds: float = Field(default=15, gt=0)
    read_timeout_seconds: float = Field(default=60, gt=0)
    total_timeout_seconds: float = Field(default=3600, gt=0)
    private_hosts: str = ""
    allow_private: bool = False
    kaggle_url: BaseUrl = "https://www.kaggle.com"
    github_url: BaseUrl = "https://github.com"


class LLMSettings(Section):
    model: str = "auto"
    question_model: str | None = None
    code_model: str | None = None
    wording_model: str | None = None
    api_base: str | None = None
    api_key: SecretStr | None = None
    cache_dir: Folder = Field(default_factory=lambda: platformdirs.user_cache_path("datamind"))
    context_tokens: int = Field(default=8192, ge=2048)
    timeout_seconds: float = Field(default=300, gt=0)
    retries: int = Field(default=3, ge=0)
    concurrency: int | None = Field(default=None, ge=1)
    threads: int | None = Field(default=None, ge=1)
    seed: int = 0
    reply_cache: bool = True

    @property
    def specs(self) -> list[str]:
        """The models for questions, code and wording."""
        return [spec or self.model for spec in (self.question_model, self.code_model, self.wording_model)]


class SandboxSettings(Section):
    timeout_seconds: float = Field(default=120, gt=0)
    cpu_seconds: int = Field(default=120, ge=1)
    memory_mb: int = Field(default=4096, ge=256)
    file_size_mb: int = Field(default=64, ge=1)
    disk_mb: int = Field(default=256, ge=1)
    output_kb: int = Field(default=256, ge=1)
    allow_unconfined: bool = False


class AnalysisSettings(Section):
    strategy: Strategy = "auto"
    questions: int = Field(default=10, ge=1, le=100)
    max_attempts: int = Field(default=3, ge=1, le=10)


class RecallSettings(Section):
    enabled: bool = True
    learn: bool = True
    embedder: str = DEFAULT_EMBEDDER
    min_similarity: float = Field(default=0.5, ge=0, le=1)


class KnowledgeSettings(Section):
    embedder: str | None = None
    api_base: BaseUrl | None = None
    api_key: SecretStr | None = None
    min_similarity: float = Field(default=0.3, ge=0, le=1)
    in_analysis: bool = True


class SqlSettings(Section):
    max_rows: int = Field(default=200, ge=1)
    timeout_seconds: float = Field(default=30, gt=0)
    memory_mb: int = Field(default=2048, ge=64)


class ToolSettings(Section):
    allowed_paths: str = ""
    hooks: str = ""


class ChatSettings(Section):
    max_calls: int = Field(default=6, ge=1, le=50)
    tool_calling: Literal["auto", "native", "choice"] = "auto"
    remember: bool = True


class ServerSettings(Section):
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    allowed_hosts: str = ""
    max_upload_mb: int = Field(default=5000, ge=1)


class WorkerSettings(Section):
    silence_seconds: float = Field(default=30, ge=2)
    grace_seconds: float = Field(default=5, ge=0)


class LogSettings(Section):
    format: Literal["text", "json"] = "text"
    level: Literal["debug", "info", "warning", "error"] = "warning"


class AuthSettings(Section):
    email: str = Field(default="analyst@localhost", min_length=1)
    password: SecretStr | None = None
    token_minutes: float = Field(default=24 * 60, gt=0, le=366 * 24 * 60)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DATAMIND__",
        env_nested_delimiter="__",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
    )

    data: DataSettings = Field(default_factory=DataSettings)
    fetch: FetchSettings = Field(default_factory=FetchSettings)
    llm: LLMSettings = Field(default_factory=LLMSettings)
    sandbox: SandboxSettings = Field(default_factory=SandboxSettings)
    analysis: AnalysisSettings = Field(default_factory=AnalysisSettings)
    recall: RecallSettings = Field(default_factory=RecallSettings)
    knowledge: KnowledgeSettings = Field(default_factory=KnowledgeSettings)
    sql: SqlSettings = Field(default_factory=SqlSettings)
    tools: ToolSettings = Field(default_factory=ToolSettings)
    chat: ChatSettings = Field(default_factory=ChatSettings)
    server: ServerSettings = Field(default_factory=ServerSettings)
    worker: WorkerSettings = Field(default_factory=WorkerSettings)
    log: LogSettings = Field(default_factory=LogSettings)
    auth: AuthSettings = Field(default_factory=AuthSettings)

    def but(self, **overrides: dict[str, Any]) -> "Settings":
        """A copy with other values, given by section. None changes nothing."""
        changes = _given(overrides).items()
        return self.model_copy(update={name: getattr(self, name).model_copy(update=new) for name, new in changes})


def load_settings(**overrides: dict[str, Any]) -> Settings:
    """Read the settings. Overrides, given by section, win over the environment unless they are None."""
    try:
        return Settings(**_given(overrides))
    except ValidationError as error:
        problem = error.errors()[0]
        name = "__".join(["DATAMIND", *map(str, problem["loc"])]).upper()
        if problem["type"] == "extra_forbidden":
            raise InvalidSetting(f"{name} is not a setting. docs/settings.md lists them all.") from error
        raise InvalidSetting(f"{name} cannot be {problem['input']!r}. {problem['msg']}.") from error


def _given(overrides: dict[str, dict[str, Any]]) -> dict[str, Any]:
    return {
        section: {name: value for name, value in values.items() if value is not None}
        for section, values in overrides.items()
    }
