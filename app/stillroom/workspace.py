"""Build Stillroom's parts and close them again. This is the one object that a front end holds."""

import threading
from contextlib import ExitStack, suppress
from functools import partial
from typing import Self

from stillroom.access.rules import Rules
from stillroom.accounts.api_keys import ApiKeys
from stillroom.accounts.backups import Backups
from stillroom.accounts.old_copies import OldCopies
from stillroom.accounts.own_account import OwnAccount
from stillroom.accounts.users import Users
from stillroom.agent.agent import Agent
from stillroom.agent.installing import Installing
from stillroom.agent.specs.agents import Agents
from stillroom.agent.specs.setup import Setups
from stillroom.agent.specs.skills import Skills
from stillroom.audit.audit import Audit
from stillroom.audit.log import AuditLog
from stillroom.builtin.browsing import browsing_tools
from stillroom.builtin.catalog import catalog_tools
from stillroom.builtin.checking import checking_tools
from stillroom.builtin.cohere import cohere_tool
from stillroom.builtin.databases import database_tools
from stillroom.builtin.each_document import each_document_tool
from stillroom.builtin.editing import editing_tools
from stillroom.builtin.files.grants import GrantedFolders
from stillroom.builtin.files.merging import merging_tool
from stillroom.builtin.files.reading import reading_file_tools
from stillroom.builtin.files.unzipping import unzipping_tool
from stillroom.builtin.files.writing import writing_file_tools
from stillroom.builtin.lookups import lookup_tools
from stillroom.builtin.mail import mail_tool
from stillroom.builtin.messages import messages_tool
from stillroom.builtin.ocr import ocr_tool
from stillroom.builtin.reading import summarising_tool
from stillroom.builtin.research import research_tools
from stillroom.builtin.scope import Scope
from stillroom.builtin.script import script_tool
from stillroom.builtin.services import service_tools
from stillroom.builtin.solving import Solving
from stillroom.builtin.tables import table_tool
from stillroom.builtin.timeline import timeline_tool
from stillroom.builtin.utility.tools import utility_tools
from stillroom.builtin.web import web_tools
from stillroom.builtin.web_requests import web_request_tools
from stillroom.chains.as_tool import ChainTools
from stillroom.chains.chains import Chains
from stillroom.chains.model_tool import model_tool
from stillroom.chains.runs import Runs
from stillroom.chains.store import ChainStore
from stillroom.chat.chat import Chat
from stillroom.chat.conversations import Conversations
from stillroom.chat.export.exports import ChatExports
from stillroom.chat.history_tool import history_tool
from stillroom.chat.jobs import Jobs
from stillroom.chat.pictures import Pictures
from stillroom.connectors.connections import Connections
from stillroom.connectors.store import ConnectionStore
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import AccessDenied, StillroomError
from stillroom.core.paths import Folders
from stillroom.core.principal import Principal
from stillroom.encoders.answer_models import AnswerModels
from stillroom.encoders.catalogue import CHECKER, MULTILINGUAL_CHECKER
from stillroom.encoders.cross_encoder import CrossEncoder
from stillroom.encoders.embedder import Embedders
from stillroom.encoders.entailment import Entailment
from stillroom.evidence.checking.checker import Checker
from stillroom.evidence.comparing.comparisons import Comparisons
from stillroom.evidence.finder import Finder
from stillroom.extract.job import Job
from stillroom.extract.ocr.languages import Languages
from stillroom.knowledge.bibliography.bibliography import Bibliography
from stillroom.knowledge.contents import Contents
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.exports import Exports
from stillroom.knowledge.ingest.controls import Indexing
from stillroom.knowledge.ingest.intake import Intake
from stillroom.knowledge.ingest.scheduler import Ingestion
from stillroom.knowledge.journal import Journal
from stillroom.knowledge.mail import Mail
from stillroom.knowledge.pages import Pages
from stillroom.knowledge.search.search import Search
from stillroom.knowledge.selections import Selections
from stillroom.knowledge.sharing import Sharing
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.team.log import TeamLog
from stillroom.knowledge.team.membership import Team
from stillroom.knowledge.team.people import TeamPeople
from stillroom.knowledge.team.publishing import Publishing
from stillroom.knowledge.trash.trash import Trash
from stillroom.knowledge.watching.watches import Watches
from stillroom.knowledge.web_pages import WebPages
from stillroom.llm.catalogue import read_catalogue
from stillroom.llm.model import ChatModel
from stillroom.llm.models import Models
from stillroom.network.contacts import Contacts
from stillroom.network.gate import Keeper, Network
from stillroom.network.hub import Hub
from stillroom.network.model_server import ModelServer
from stillroom.network.switches import Switches
from stillroom.notes.notes import Notes
from stillroom.notes.tags import Tags
from stillroom.reviews.export.exports import ReviewExports
from stillroom.reviews.filling import Filling
from stillroom.reviews.query_tool import review_tool
from stillroom.reviews.reviews import Reviews
from stillroom.reviews.rows import Rows
from stillroom.reviews.templates import Templates
from stillroom.reviews.verifying import Verifying
from stillroom.sandbox.sandbox import Sandbox
from stillroom.solvers.library import SEARCH
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.handover import Handover
from stillroom.storage.preferences import Preferences
from stillroom.storage.settings import Settings
from stillroom.storage.unlocking import Credentials
from stillroom.tools.approval import Permissions
from stillroom.tools.consent import Consent
from stillroom.tools.credentials import ServiceCredentials
from stillroom.tools.overrides import Overrides
from stillroom.tools.toolbox import Toolbox
from stillroom.tools.vault_guard import VaultGuard
from stillroom.workers.cpu import Foreground


class Workspace:
    """Opens the data folder for one user, creating it if need be. Its parts may be called from any thread."""

    def __init__(self, folders: Folders | None = None, credentials: Credentials | None = None) -> None:
        self.folders = folders or Folders.from_environment()
        self.data = DataFolder(self.folders, credentials or Credentials())
        try:
            self._build()
            self.account.log_sign_in(self.user)
            self.trash.expire()
        except BaseException:
            self.data.close()
            raise

    def _build(self) -> None:
        library, rules, self.changes = self.data.library, Rules(self.data.library), Changes()
        if (user := rules.principal(self.data.user)) is None:
            raise AccessDenied
        self.user = user
        self.log = AuditLog(library, self.data.keys.library)
        self.audit = Audit(self.log, rules)
        self.account = OwnAccount(self.data, rules, self.log, self.changes)
        self.users = Users(self.data, rules, self.log, self.changes)
        self.api_keys = ApiKeys(self.data, rules, self.log, self.changes)
        self.backups = Backups(self.data, rules, self.log)
        self.old_copies = OldCopies(self.data, rules, self.log, self.changes)

        self.switches = Switches(library, rules, self.log, self.changes)
        self.contacts = Contacts(library, rules, self.changes)
        network = Network(Keeper(user, self.switches, self.contacts, self.log))
        foreground = self.foreground = Foreground()
        hub = Hub(network)

        shared, own = Settings(library, user.organisation), partial(self.preferences, user)
        self.model_server = ModelServer(network, shared, own, rules, self.log, self.changes)
        self.embedders = Embedders(self.folders.models, hub, self.model_server)
        self.embedder = self.embedders.default
        self.cross_encoder = CrossEncoder(self.folders.models, hub)
        self.models = Models(
            self.folders,
            shared,
            rules,
            self.log,
            hub,
            self.changes,
            read_catalogue(),
            self.data.cache,
            self._picks_tools,
            self.model_server,
            foreground,
        )
        english, multilingual = (Entailment(self.folders.models, hub, each) for each in (CHECKER, MULTILINGUAL_CHECKER))
        self.checker = Checker(english, multilingual, self.embedder, self.models)
        self.answer_models = AnswerModels(english, self.cross_encoder)
        self.installing = Installing(self.models, self.embedders, self.answer_models, self.checker, self.switches)
        self.changes.subscribe(self._on_change)
        self.languages = Languages(self.folders.models, network)
        self.handover = Handover(self.folders.home)

        self.team = Team(user, network, own, rules, self.log, self.changes)
        self.team_people, self.team_log = TeamPeople(self.team, self.changes), TeamLog(self.team, self.log)
        self.sources = Sources(self.data, self.team, rules, Journal(self.log), self.changes)
        self.sharing = Sharing(self.sources, self.team_people)
        queue_lock = self.folders.home / "queue.lock"
        self.ingestion = Ingestion(self.sources, self.embedders, self._new_job, foreground, self.changes, queue_lock)
        self.indexing = Indexing(self.sources, self.ingestion, self.embedders, self.changes)
        self.intake = Intake(self.sources, self.ingestion, self.changes)
        self.publishing = Publishing(self.sources, self.ingestion, self.changes)
        self.web_pages = WebPages(self.sources, self.intake, network, self.log)
        self.watches = Watches(self.sources, self.ingestion, self.changes, self.folders.home)
        self.documents = Documents(self.sources, self.ingestion, self.changes)
        self.contents = Contents(self.sources, self.documents)
        self.trash = Trash(self.sources, self.ingestion, self.changes)
        self.exports = Exports(self.sources, self.documents)
        self.pages = Pages(self.sources, self.documents, self._new_job)
        self.selections = Selections(self.documents)
        self.comparisons = Comparisons(self.documents, self.contents, self.trash, self.log, self._new_job)
        self.notes = Notes(self.data, self.documents, self.log, self.changes)
        self.tags = Tags(self.data, self.sources, self.documents, self.changes)
        self.search = Search(self.sources, self.embedders, foreground)
        self.mail = Mail(self.sources, self.documents, self.search)
        self.bibliography = Bibliography(self.sources, self.documents, self.changes)

        self.permissions = Permissions(self.data, self.log, self.changes)
        consent, overrides = Consent(self.permissions, self._vault_of), Overrides(self.data, self.log, self.changes)
        self.toolbox = Toolbox(rules, self.switches, consent, overrides, self.log)
        self.credentials = ServiceCredentials(self.preferences, self.log, self.changes)
        self.granted_folders = GrantedFolders(self.data, self.folders, self.log, self.changes)
        self.connections = Connections(
            ConnectionStore(self.data, self.changes),
            network,
            self.toolbox,
            self.permissions,
            self.switches,
            rules,
            self.log,
        )
        guard = VaultGuard(self.permissions, self.sources.filled_vault)
        self.finder = Finder(self.search, self.preferences, self.cross_encoder, self.models, self.toolbox, guard)
        self.conversations = Conversations(self.data, self.documents, self.changes)
        self.chat_exports = ChatExports(self.conversations, self.log)
        scope = Scope(self.sources, self.documents, self.contents)
        self.skills, self.sandbox = Skills(self.data, self.log, self.changes), Sandbox()
        self.solving = Solving(self.toolbox, scope, self.embedders, self.checker, self.cross_encoder, self.models)
        self._build_reviews(guard)
        self._register_tools(scope, network)

        self._agent = Agent(self.solving, self._new_job, guard)
        self.agents = Agents(self.data, self.log, self.changes)
        runs = Runs(self.data, self.documents, self.changes)
        chain_tools = ChainTools(self.toolbox, self.sandbox, runs, scope)
        self.chains = Chains(ChainStore(self.data, self.changes), chain_tools, self.skills, self.log)
        self.pictures = Pictures(network, self.log)
        self.setups = Setups(self.agents, self.skills, self.toolbox, self.sources)
        self.jobs = Jobs(self.data, foreground)
        self.chat = Chat(
            self.conversations,
            self.jobs,
            self.sources,
            self.documents,
            self.models,
            self._agent,
            self.setups,
            foreground,
        )

    def _build_reviews(self, guard: VaultGuard) -> None:
        self.reviews = Reviews(self.data, Rows(self.sources, self.documents, self.contents), self.log, self.changes)
        self.review_templates = Templates(self.data, self.changes)
        self.review_exports = ReviewExports(self.reviews, self.log)
        self.verifying = Verifying(self.reviews, self.documents, self.solving, self.changes)
        lock = self.folders.home / "reviews.lock"
        self.filling = Filling(
            self.reviews, self.solving, self.indexing, self.ingestion, guard, self.foreground, self.changes, lock
        )

    def _register_tools(self, scope: Scope, network: Network) -> None:
        self.toolbox.register(*research_tools(scope, self.finder))
        self.toolbox.register(
            *lookup_tools(scope, self.finder, self.toolbox.tools[SEARCH]),
            *checking_tools(scope, self.finder, self.checker, self.comparisons),
            *browsing_tools(scope),
            *catalog_tools(scope),
            summarising_tool(scope, self.finder, self.checker),
            each_document_tool(self.solving, self.finder),
            messages_tool(scope, self.finder, self.mail),
            timeline_tool(scope, self.finder),
            table_tool(scope, self.finder, self._new_job),
            *editing_tools(scope, self.intake),
            ocr_tool(scope, self._new_job),
            *web_tools(network, self.switches),
            cohere_tool(network, self.preferences),
            history_tool(scope, self.conversations),
            *utility_tools(),
            mail_tool(network, self.credentials),
            *service_tools(network, self.switches, self.credentials),
            *reading_file_tools(self.granted_folders),
            *writing_file_tools(self.granted_folders),
            unzipping_tool(self.granted_folders),
            merging_tool(self.granted_folders),
            review_tool(self.reviews, self.finder, self._new_job),
            script_tool(self.sandbox),
            model_tool(self.finder, self.skills),
            *web_request_tools(network, self.switches),
            *database_tools(self.granted_folders, network, self.credentials, self.finder),
        )

    def preferences(self, principal: Principal) -> Preferences:
        return Preferences(self.data, principal)

    def is_like(self, other: "Workspace") -> bool:
        """Whether both are open for the same user, in the same role, with the same personal store."""
        return (self.user, self.data.store) == (other.user, other.data.store)

    def close(self) -> None:
        with ExitStack() as parts:
            children = (
                self.embedders,
                self.cross_encoder,
                self.checker.entailment,
                self.checker.multilingual,
                self.models,
                self.pages,
                self.sandbox,
            )
            for part in (
                self.data,
                self.team,
                self.handover,
                *children,
                self.ingestion,
                self.watches,
                self.connections,
            ):
                parts.callback(part.close)

    def _on_change(self, topic: Topic) -> None:
        if topic is Topic.DELETIONS:
            self.models.forget()
            self.embedders.forget()
            self.pages.rest()
            with suppress(StillroomError):  # It is tried again at the next deletion, and none shows them meanwhile.
                for quoting in (self.chains.runs, self.reviews, self.notes, self.tags):
                    quoting.forget_deleted(self.user)

    def _vault_of(self, principal: Principal) -> str | None:
        return next((source.id for source in self.sources.local(principal) if source.personal), None)

    def _picks_tools(self, model: ChatModel, stop: threading.Event) -> bool:
        return self._agent.picks_tools(model, stop)

    def _new_job(self) -> Job:
        return Job(languages=self.languages.folder, scratch=self.handover.hold())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
