"""The bodies of the data set routes."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from .reading import Task
from .sheet import ENCODINGS, Kind, Mark

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
ColumnName = Annotated[str, StringConstraints(min_length=1, max_length=200)]


def _known_encoding(name: str) -> str:
    if name not in ENCODINGS:
        raise ValueError(f"must be one of {', '.join(ENCODINGS)}")
    return name


Encoding = Annotated[str, AfterValidator(_known_encoding), Field(json_schema_extra={"enum": [*ENCODINGS]})]


class BuiltIn(BaseModel):
    id: str = Field(description="Serves as `dataset`.", examples=["digits"])
    title: str = Field(examples=["Digits"])
    kind: Literal["generated", "shipped", "download", "drawn"]
    note: str
    credit: str | None
    available: bool = Field(description="False for a set that has yet to be downloaded.")
    bytes: int | None = Field(description="The size of its download.")
    progress: float | None = Field(description="From 0 to 1, while it is being downloaded.")
    problem: str | None = Field(description="For the presenter: why it is not available, and what to do.")
    preset: str | None = Field(description="A preset on this data in which dropout helps.")


class ColumnPreview(BaseModel):
    name: str
    kind: Literal["number", "category", "unusable"]
    examples: list[str]
    missing: int
    other_kind: Kind | None = Field(None, description="What `kinds` can change it to.")
    gives_away: bool = Field(False, description="This feature is enough by itself to predict the target.")


class FilePreview(BaseModel):
    """What was assumed in reading the file. A field is null where nothing had to be."""

    header: bool
    decimal: Mark | None
    encoding: str | None
    worksheet: str | None
    worksheets: list[str]


class Range(BaseModel):
    min: float
    mean: float
    max: float


class UploadSummary(BaseModel):
    id: str = Field(description="Serves as `dataset`.")
    name: str = Field(examples=["penguins.csv"])
    created: float = Field(description="Unix time.")
    rows: int = Field(description="Rows that have a target.", examples=[344])
    target: str = Field(examples=["species"])
    task: Task
    features: list[str] = Field(examples=[["island", "body_mass_g"]])


class Preview(UploadSummary):
    """What was understood of a file."""

    train_rows: int
    test_rows: int
    unlabelled_rows: int = Field(description="Rows left out because their target is missing.")
    classes: dict[str, int] = Field(
        description="Rows of each class; empty for a regression.",
        examples=[{"Adelie": 152, "Chinstrap": 68, "Gentoo": 124}],
    )
    target_range: Range | None = Field(description="For a regression.")
    inputs: int = Field(description="Inputs of the network, once categories are encoded.")
    ignored: dict[str, str] = Field(
        description="Why each other column is no feature.", examples=[{"ID": "ids"}]
    )
    missing: int = Field(description="Missing cells among the features. They are filled.")
    filled: dict[str, int] = Field(description="The same, by column.")
    columns: list[ColumnPreview]
    notes: list[str] = Field(description="Whatever was skipped or assumed.")
    runs: int = Field(description="How many runs use it.")
    own_runs: int = Field(0, description="How many of them are the caller's. They prevent its deletion.")
    guess: str | None = Field(None, description="Why this target, until one is named.")
    file: FilePreview | None = Field(None, description="Null if the file itself was not kept.")


class Datasets(BaseModel):
    built_in: list[BuiltIn]
    uploads: list[UploadSummary] = Field(description="The caller's own, newest first.")
    upload_bytes: int = Field(description="The largest file that the caller may upload.")
    may_download: bool
    folder_problem: str | None = Field(description="For the presenter: what is wrong with `--mnist-dir`.")
    encodings: dict[str, str] = Field(description="The title of each `encoding`.")


class UploadChange(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"target": "species"}]})

    name: Name | None = None
    target: ColumnName | None = Field(None, description="A new target chooses the task afresh.")
    task: Task | None = None
    features: list[ColumnName] | None = None
    kinds: dict[ColumnName, Kind] | None = Field(None, description="Columns to read as their `other_kind`.")
    header: bool | None = None
    decimal: Mark | None = None
    encoding: Encoding | None = None
    worksheet: ColumnName | None = None
