BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE certificates (
	certificate_id TEXT NOT NULL,
	skill_hash TEXT NOT NULL,
	bundle_hash TEXT NOT NULL,
	tested_at TEXT NOT NULL,
	body TEXT NOT NULL,
	PRIMARY KEY (certificate_id)
);
INSERT INTO "certificates" VALUES('seal_3983b41ba429','sha256:6e1ac487a028b2b7e08b9fce90bf209be6d86f6f4ab1ece84b6d4e61be88b451','sha256:3f1ca8108a19d5bedda228dd5dbe0a928e0d4ccfe344fef23a5bfed0bfea90b5','2026-12-25T20:18:49.753961Z','{"certificate_id":"seal_3983b41ba429","schema_version":"1","service_version":"0.1.0","ruleset_version":"0.1.0","ruleset_hash":"sha256:73ff477438fa5e39ce4cb4c02ff60494204ad8a459dd2aaff92862b88af206d6","policy_hash":"sha256:2ebbb2f56409b44b73b0b26d7f7c4d8ac4804e5a412bc8769742d3302c54757f","skill_name":"stored","skill_hash":"sha256:6e1ac487a028b2b7e08b9fce90bf209be6d86f6f4ab1ece84b6d4e61be88b451","bundle_hash":"sha256:3f1ca8108a19d5bedda228dd5dbe0a928e0d4ccfe344fef23a5bfed0bfea90b5","document_only":false,"files_unread":0,"mode":"safe_static","score":93,"verdict":"PASS_WITH_WARNINGS","checks":{"structure":"pass","security":"pass","liveness":"not_tested","metadata":"warning","scope":"pass"},"accepted_findings":[{"rule_id":"SEC-027","severity":"high","fingerprint":"f6817fb5a54672a6"}],"limitations":["The skill was read, not run: a pass means that no red flag was found, which is no guarantee.","What its hosts serve and what its packages contain was not examined."],"tested_at":"2026-12-25T20:18:49.753961Z","valid_until":"2027-01-01T20:18:49.753961Z","public_key_id":"key-6a3803d5f059","signature":"ed25519:YJnQTg0rOKBUjw6iohs2OzhwNtHCo7AO83STuNuo7prVA8xxXcTCszx/zlrhf2ZyR0GWhV1oNzjoNHOx9P07Cg=="}');
CREATE TABLE keys (
	public_key TEXT NOT NULL,
	key_id TEXT NOT NULL,
	status TEXT NOT NULL,
	created_at TEXT NOT NULL,
	PRIMARY KEY (public_key)
);
INSERT INTO "keys" VALUES('7UkoxijRwsbq6QM4kFmVYSlZJzpcY/k2NsFGFKyHN9E=','key-b62e867fa2f3','active','2026-12-25T20:18:49.683551Z');
INSERT INTO "keys" VALUES('gTl3Dqh9F19Wo1Rmw0x+zMuNipG07jeiXfYPW4/Js5Q=','key-6a3803d5f059','retired','2026-12-25T20:18:49.683495Z');
INSERT INTO "keys" VALUES('iojj3XQJ8ZX9UtstPLpdcspnCb8dlBIb83SIAbQPb1w=','key-34750f98bd59','revoked','2026-12-25T20:18:49.683407Z');
CREATE INDEX ix_certificates_tested_at ON certificates (tested_at);
CREATE INDEX ix_certificates_bundle_hash ON certificates (bundle_hash);
CREATE INDEX ix_certificates_skill_hash ON certificates (skill_hash);
COMMIT;
