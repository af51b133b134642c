"""What `/metrics` reports. No label holds a campaign, a member or anything that users typed."""

from prometheus_client import Counter, Gauge, Histogram

ENTRIES = Counter("greffier_entries", "Entries committed by this process.")
REFUSALS = Counter("greffier_refusals", "Requests and frames refused, by status.", ["status"])
COMMIT_SECONDS = Histogram("greffier_commit_seconds", "Time taken by each group commit.")
STORE_FAILURES = Counter("greffier_store_failures", "Commits that failed because the store was away.")
DAMAGE = Counter("greffier_store_damage", "Times that damaged data was met.")
MENDED = Counter("greffier_store_mended", "Times that damaged derived rows were rebuilt from the journal.")
BACKED_UP_AT = Gauge("greffier_last_backup_timestamp_seconds", "When the latest automatic backup was made.")
BACKUP_FAILURES = Counter("greffier_backup_failures", "Automatic backups that could not be written.")
SOCKETS = Gauge("greffier_sockets", "Open websockets.")
SLOW_SOCKETS = Counter("greffier_slow_sockets", "Websockets closed because their client fell behind.")
PUSHES = Counter("greffier_pushes", "Posts to push services, by outcome.", ["outcome"])
CAMPAIGNS = Gauge("greffier_campaigns_loaded", "Campaigns held in memory.")
