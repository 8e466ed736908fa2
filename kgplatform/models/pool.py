"""The language models that one `KnowledgeBase` uses, and the budget that they share."""

from kgplatform.core.settings import Settings
from kgplatform.models.model import Budget, Model, no_model
from kgplatform.models.session import Session


class ModelPool:
    """`default` names the model that is set, if any."""

    def __init__(self, settings: Settings, max_cost: float | None) -> None:
        self.default, self.budget = settings.model.name, Budget(max_cost)
        self._settings = settings
        self._models: dict[str, Model] = {}

    def named(self, name: str) -> Model:
        """The model of that name. Its SDK and its key are not checked until they are needed."""
        if name not in self._models:
            model = Model(name, self._settings)
            if self.budget.limit is not None:
                model.require_price()
            self._models.setdefault(name, model)
        return self._models[name]

    def session(self, purpose: str, alternative: str = "") -> Session:
        """A session with the default model. If none is set, the error offers `alternative`."""
        if self.default is None:
            raise no_model(purpose, alternative)
        return Session(self.named(self.default).checked(), self.budget)
