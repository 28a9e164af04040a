BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0005');
CREATE TABLE audit (
	id INTEGER NOT NULL, 
	after_run_id TEXT NOT NULL, 
	CONSTRAINT audit_pk PRIMARY KEY (id)
);
CREATE TABLE batches (
	run_id TEXT NOT NULL, 
	profile_id BIGINT NOT NULL, 
	packet TEXT, 
	packet_digest TEXT NOT NULL, 
	newest_at DATETIME NOT NULL, 
	newest_id BIGINT NOT NULL, 
	source_count INTEGER NOT NULL, 
	passed_over INTEGER NOT NULL, 
	claimed_at DATETIME NOT NULL, 
	lifetime_seconds DOUBLE NOT NULL, 
	uncertain_since DATETIME, 
	closed_at DATETIME, 
	cause TEXT, 
	reason TEXT, 
	lore_count INTEGER NOT NULL, 
	CONSTRAINT batches_pk PRIMARY KEY (run_id), 
	CONSTRAINT batches_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE
);
INSERT INTO "batches" VALUES('1a2b75f3600e34731baf0a1',1,'{"execution_id":"1a2b75f3600e34731baf0a1","sources":[{"assistant":"Check the capacitor.","completed_at":"2026-12-27T12:00:00Z","id":"1","user":"The radio still hums."},{"assistant":"Check the capacitor.","completed_at":"2026-12-27T12:00:00Z","id":"2","user":"The radio still hums."}]}','c676392ffeb0a934fcaace1cfb803bb359c47ab13b078a6fef330d775b8df2a5','2026-12-27 12:00:00.000000',2,2,0,'2026-12-27 12:00:00.000000',1800.0,NULL,'2026-12-27 12:00:00.000000','imported','imported',1);
INSERT INTO "batches" VALUES('1a2b7685dc07f4858196788',1,'{"execution_id":"1a2b7685dc07f4858196788","sources":[{"assistant":"Check the capacitor.","completed_at":"2026-12-27T12:10:00Z","id":"3","user":"Is the radio safe to touch?\nThe radio still hums."}]}','4891923d0834a56cd8520f43c0aeec47680b8814d0bc7748609aad717e4ce7df','2026-12-27 12:10:00.000000',3,1,0,'2026-12-27 12:10:00.000000',1800.0,NULL,'2026-12-27 12:10:00.000000','invalid_completed_output','invalid_completed_output',0);
INSERT INTO "batches" VALUES('1a2b79f4c40d94741f1b0c2',1,'{"execution_id":"1a2b79f4c40d94741f1b0c2","sources":[{"assistant":"Check the capacitor.","completed_at":"2026-12-27T12:10:00Z","id":"3","user":"Is the radio safe to touch?\nThe radio still hums."}]}','50ddb51d3369ea4de93824d3cfe144abf4276ad2bc294e03f8db342c2bc23b12','2026-12-27 12:10:00.000000',3,1,0,'2026-12-27 13:10:00.000000',1800.0,NULL,'2026-12-27 13:10:00.000000','imported','imported',1);
INSERT INTO "batches" VALUES('1a2b79f4c40e03e9f716a0e',4,'{"execution_id":"1a2b79f4c40e03e9f716a0e","sources":[{"assistant":"Check the capacitor.","completed_at":"2026-12-27T13:10:00Z","id":"4","user":"猫の名前は \"Mochi\" です 🐈\nIt''s a \\ tabby."},{"assistant":"Check the capacitor.","completed_at":"2026-12-27T13:10:00Z","id":"5","user":"猫の名前は \"Mochi\" です 🐈\nIt''s a \\ tabby."}]}','892996b6f0b18baa7be2ac84f879f5675c6bcdb4ee54bd0929800a4e6640f5c8','2026-12-27 13:10:00.000000',5,2,0,'2026-12-27 13:10:00.000000',1800.0,NULL,'2026-12-27 13:10:00.000000','imported','imported',1);
INSERT INTO "batches" VALUES('1a2b79f4c4079ba4a75efb1',5,'{"execution_id":"1a2b79f4c4079ba4a75efb1","sources":[{"assistant":"About The tap drips.","completed_at":"2026-12-27T12:10:03Z","id":"6","user":"The tap drips."},{"assistant":"About The kitchen one.","completed_at":"2026-12-27T12:10:05Z","id":"7","user":"The kitchen one."}]}','9f32bd7981a9fb8c9ac7c6ddf17394ca0c77bbc0caa9115a21345dee66d96747','2026-12-27 12:10:05.000000',7,2,0,'2026-12-27 13:10:00.000000',1800.0,NULL,'2026-12-27 13:10:00.000000','imported','imported',1);
INSERT INTO "batches" VALUES('1a2b7a95e60885ae396c1bb',1,'{"execution_id":"1a2b7a95e60885ae396c1bb","sources":[{"assistant":"Check the capacitor.","completed_at":"2026-12-27T13:21:00Z","id":"8","user":"The radio still hums."}]}','d9bae90aa9bc1486c5e30b0ca531a3fddf076b67039bf9a6af4e27fcc546551e','2026-12-27 13:21:00.000000',8,1,0,'2026-12-27 13:21:00.000000',1800.0,NULL,'2026-12-27 13:21:00.000000','imported','imported',1);
INSERT INTO "batches" VALUES('1a2b7b28620fae963c9fb06',1,'{"execution_id":"1a2b7b28620fae963c9fb06","sources":[{"assistant":"Check the capacitor.","completed_at":"2026-12-27T13:31:00Z","id":"9","user":"The radio still hums."}]}','93ee2f3d0be06396bd693515b6750a10474bcb6d67039c62a0cf2ec2d09b0bd3','2026-12-27 13:31:00.000000',9,1,0,'2026-12-27 13:31:00.000000',1800.0,NULL,NULL,NULL,NULL,0);
CREATE TABLE briefs (
	run_id TEXT NOT NULL, 
	source_ids TEXT NOT NULL, 
	newest_at DATETIME NOT NULL, 
	newest_id BIGINT NOT NULL, 
	session TEXT, 
	follow_up_of TEXT, 
	had_news BOOLEAN NOT NULL, 
	CONSTRAINT briefs_pk PRIMARY KEY (run_id), 
	CONSTRAINT briefs_run_id_fk FOREIGN KEY(run_id) REFERENCES executions (id) ON DELETE CASCADE
);
INSERT INTO "briefs" VALUES('1a2b75f3600cfafe00a76fd','["1", "2"]','2026-12-27 12:00:00.000000',2,'chat',NULL,1);
INSERT INTO "briefs" VALUES('1a2b7a95e60bc7f8df25a46','["3", "8"]','2026-12-27 13:21:00.000000',8,'chat',NULL,1);
CREATE TABLE changes (
	id INTEGER NOT NULL, 
	run_id TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT changes_pk PRIMARY KEY (id)
);
CREATE TABLE executions (
	id TEXT NOT NULL, 
	profile_id BIGINT NOT NULL, 
	job TEXT NOT NULL, 
	slot BIGINT, 
	manual BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	fault TEXT, 
	queued_at DATETIME NOT NULL, 
	started_at DATETIME, 
	finished_at DATETIME, 
	deadline DATETIME NOT NULL, 
	CONSTRAINT executions_pk PRIMARY KEY (id), 
	CONSTRAINT executions_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE, 
	CONSTRAINT executions_profile_id_job_slot_key UNIQUE (profile_id, job, slot)
);
INSERT INTO "executions" VALUES('1a2b75f3600e34731baf0a1',1,'ambient',1,0,'completed',NULL,'2026-12-27 12:00:00.000000','2026-12-27 12:00:00.000000','2026-12-27 12:00:00.000000','2026-12-27 12:15:15.000000');
INSERT INTO "executions" VALUES('1a2b75f3600cfafe00a76fd',1,'dreaming',NULL,1,'completed',NULL,'2026-12-27 12:00:00.000000','2026-12-27 12:00:00.000000','2026-12-27 12:00:00.000000','2026-12-27 12:15:15.000000');
INSERT INTO "executions" VALUES('1a2b7685dc07f4858196788',1,'ambient',2,0,'completed',NULL,'2026-12-27 12:10:00.000000','2026-12-27 12:10:00.000000','2026-12-27 12:10:00.000000','2026-12-27 12:25:15.000000');
INSERT INTO "executions" VALUES('1a2b79f4c40d94741f1b0c2',1,'ambient',3,0,'completed',NULL,'2026-12-27 13:10:00.000000','2026-12-27 13:10:00.000000','2026-12-27 13:10:00.000000','2026-12-27 13:25:15.000000');
INSERT INTO "executions" VALUES('1a2b79f4c40e03e9f716a0e',4,'ambient',1,0,'completed',NULL,'2026-12-27 13:10:00.000000','2026-12-27 13:10:00.000000','2026-12-27 13:10:00.000000','2026-12-27 13:25:15.000000');
INSERT INTO "executions" VALUES('1a2b79f4c4079ba4a75efb1',5,'ambient',1,0,'completed',NULL,'2026-12-27 13:10:00.000000','2026-12-27 13:10:00.000000','2026-12-27 13:10:00.000000','2026-12-27 13:25:15.000000');
INSERT INTO "executions" VALUES('1a2b7a95e60bc7f8df25a46',1,'dreaming',NULL,1,'completed',NULL,'2026-12-27 13:21:00.000000','2026-12-27 13:21:00.000000','2026-12-27 13:21:00.000000','2026-12-27 13:36:15.000000');
INSERT INTO "executions" VALUES('1a2b7a95e60885ae396c1bb',1,'ambient',4,0,'completed',NULL,'2026-12-27 13:21:00.000000','2026-12-27 13:21:00.000000','2026-12-27 13:21:00.000000','2026-12-27 13:36:15.000000');
INSERT INTO "executions" VALUES('1a2b7b28620fae963c9fb06',1,'ambient',5,0,'completed',NULL,'2026-12-27 13:31:00.000000','2026-12-27 13:31:00.000000','2026-12-27 13:31:00.000000','2026-12-27 13:46:15.000000');
CREATE TABLE feeds (
	profile_id BIGINT NOT NULL, 
	settings TEXT NOT NULL, 
	followed_at DATETIME NOT NULL, 
	cursor_row BIGINT NOT NULL, 
	cursor_stamp DOUBLE NOT NULL, 
	read_at DATETIME, 
	trouble TEXT, 
	CONSTRAINT feeds_pk PRIMARY KEY (profile_id), 
	CONSTRAINT feeds_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE
);
INSERT INTO "feeds" VALUES(1,'{"home":"/nonexistent/hermes","chats":[],"since":"1970-01-01T00:00:00Z"}','2026-12-27 12:10:00.000000',0,0.0,NULL,'absent');
INSERT INTO "feeds" VALUES(5,'{"home":"/tmp/teddy-release/hermes","chats":["telegram:123"],"since":"1970-01-01T00:00:00Z"}','2026-12-27 13:10:00.000000',4,1798373405.0,'2026-12-27 13:20:00.000000',NULL);
CREATE TABLE follow_ups (
	run_id TEXT NOT NULL, 
	profile_id BIGINT NOT NULL, 
	due_at DATETIME NOT NULL, 
	source_ids TEXT NOT NULL, 
	CONSTRAINT follow_ups_pk PRIMARY KEY (run_id), 
	CONSTRAINT follow_ups_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE, 
	CONSTRAINT follow_ups_run_id_fk FOREIGN KEY(run_id) REFERENCES executions (id) ON DELETE CASCADE
);
INSERT INTO "follow_ups" VALUES('1a2b75f3600cfafe00a76fd',1,'2026-12-30 12:00:00.000000','["2"]');
CREATE TABLE handoffs (
	run_id TEXT NOT NULL, 
	profile_id BIGINT NOT NULL, 
	is_test BOOLEAN NOT NULL, 
	text TEXT, 
	text_digest TEXT NOT NULL, 
	gist TEXT NOT NULL, 
	handed_at DATETIME NOT NULL, 
	delivery TEXT NOT NULL, 
	attempted_at DATETIME, 
	next_attempt_at DATETIME, 
	deadline DATETIME, 
	mirror_id BIGINT, 
	CONSTRAINT handoffs_pk PRIMARY KEY (run_id), 
	CONSTRAINT handoffs_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE, 
	CONSTRAINT handoffs_mirror_id_key UNIQUE (mirror_id)
);
INSERT INTO "handoffs" VALUES('1a2b75f3600cfafe00a76fd',1,0,'Did the radio come back to life? (0a76fd)','2e9f4020092a5a828ffbd5c3c8a41d186ddbaeb2ccccaca78cdadbb3d544f2d5','13f8b3d216285db237a9ba0b24029bf1e26788a9a4cdb0d4bcb228c5eb1ada7e','2026-12-27 12:00:00.000000','delivered','2026-12-27 12:00:00.000000',NULL,NULL,1);
INSERT INTO "handoffs" VALUES('1a2b7a95e60bc7f8df25a46',1,0,'Did the radio come back to life? (f25a46)','969ce94dc73e823fdd7726cfec47e83043e41f63a283eba5f865a27c0b22a322','ffed5768a62af973e40d1cd9e2505b21936c4949e4b3318b614e31406852ce43','2026-12-27 13:21:00.000000','waiting',NULL,'2026-12-27 13:21:00.000000','2026-12-27 15:21:00.000000',NULL);
CREATE TABLE history (
	run_id TEXT NOT NULL, 
	profile_id BIGINT NOT NULL, 
	at DATETIME NOT NULL, 
	hour INTEGER NOT NULL, 
	job TEXT NOT NULL, 
	category TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	item TEXT NOT NULL, 
	CONSTRAINT history_pk PRIMARY KEY (run_id)
);
INSERT INTO "history" VALUES('1a2b75f3600e34731baf0a1',1,'2026-12-27 12:00:00.000000',499548,'ambient','published','imported','{"run_id":"1a2b75f3600e34731baf0a1","job":"ambient","category":"published","reason":"imported","cause":"imported","queued_at":"2026-12-27T12:00:00Z","started_at":"2026-12-27T12:00:00Z","finished_at":"2026-12-27T12:00:00Z","closed_at":"2026-12-27T12:00:00Z","claim_age":0,"counts":{"sources":2,"lore":1},"artifacts":{"packet":true,"output":true,"scene":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b75f3600cfafe00a76fd',1,'2026-12-27 12:00:00.000000',499548,'dreaming','delivered','delivered','{"run_id":"1a2b75f3600cfafe00a76fd","job":"dreaming","category":"delivered","reason":"delivered","manual":true,"queued_at":"2026-12-27T12:00:00Z","started_at":"2026-12-27T12:00:00Z","finished_at":"2026-12-27T12:00:00Z","closed_at":"2026-12-27T12:00:00Z","counts":{"sources":2,"send_attempts":1},"artifacts":{"output":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b7685dc07f4858196788',1,'2026-12-27 12:10:00.000000',499548,'ambient','fallback','invalid_completed_output','{"run_id":"1a2b7685dc07f4858196788","job":"ambient","category":"fallback","reason":"invalid_completed_output","cause":"invalid_completed_output","queued_at":"2026-12-27T12:10:00Z","started_at":"2026-12-27T12:10:00Z","finished_at":"2026-12-27T12:10:00Z","closed_at":"2026-12-27T12:10:00Z","claim_age":0,"counts":{"sources":1},"artifacts":{"packet":true,"output":true,"scene":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b79f4c40d94741f1b0c2',1,'2026-12-27 13:10:00.000000',499549,'ambient','published','imported','{"run_id":"1a2b79f4c40d94741f1b0c2","job":"ambient","category":"published","reason":"imported","cause":"imported","queued_at":"2026-12-27T13:10:00Z","started_at":"2026-12-27T13:10:00Z","finished_at":"2026-12-27T13:10:00Z","closed_at":"2026-12-27T13:10:00Z","claim_age":0,"counts":{"sources":1,"lore":1},"artifacts":{"packet":true,"output":true,"scene":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b79f4c40e03e9f716a0e',4,'2026-12-27 13:10:00.000000',499549,'ambient','published','imported','{"run_id":"1a2b79f4c40e03e9f716a0e","job":"ambient","category":"published","reason":"imported","cause":"imported","queued_at":"2026-12-27T13:10:00Z","started_at":"2026-12-27T13:10:00Z","finished_at":"2026-12-27T13:10:00Z","closed_at":"2026-12-27T13:10:00Z","claim_age":0,"counts":{"sources":2,"lore":1},"artifacts":{"packet":true,"output":true,"scene":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b79f4c4079ba4a75efb1',5,'2026-12-27 13:10:00.000000',499549,'ambient','published','imported','{"run_id":"1a2b79f4c4079ba4a75efb1","job":"ambient","category":"published","reason":"imported","cause":"imported","queued_at":"2026-12-27T13:10:00Z","started_at":"2026-12-27T13:10:00Z","finished_at":"2026-12-27T13:10:00Z","closed_at":"2026-12-27T13:10:00Z","claim_age":0,"counts":{"sources":2,"lore":1},"artifacts":{"packet":true,"output":true,"scene":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b7a95e60bc7f8df25a46',1,'2026-12-27 13:21:00.000000',499549,'dreaming','pending','awaiting_send','{"run_id":"1a2b7a95e60bc7f8df25a46","job":"dreaming","category":"pending","reason":"awaiting_send","manual":true,"queued_at":"2026-12-27T13:21:00Z","started_at":"2026-12-27T13:21:00Z","finished_at":"2026-12-27T13:21:00Z","deadline":"2026-12-27T15:21:00Z","counts":{"sources":2},"artifacts":{"output":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b7a95e60885ae396c1bb',1,'2026-12-27 13:21:00.000000',499549,'ambient','published','imported','{"run_id":"1a2b7a95e60885ae396c1bb","job":"ambient","category":"published","reason":"imported","cause":"imported","queued_at":"2026-12-27T13:21:00Z","started_at":"2026-12-27T13:21:00Z","finished_at":"2026-12-27T13:21:00Z","closed_at":"2026-12-27T13:21:00Z","claim_age":0,"counts":{"sources":1,"lore":1},"artifacts":{"packet":true,"output":true,"scene":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b7b28620fae963c9fb06',1,'2026-12-27 13:31:00.000000',499549,'ambient','pending','awaiting_heartbeat','{"run_id":"1a2b7b28620fae963c9fb06","job":"ambient","category":"pending","reason":"awaiting_heartbeat","queued_at":"2026-12-27T13:31:00Z","started_at":"2026-12-27T13:31:00Z","finished_at":"2026-12-27T13:31:00Z","counts":{"sources":1},"artifacts":{"packet":true,"output":true}}');
CREATE TABLE logins (
	digest TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	token_id TEXT, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT logins_pk PRIMARY KEY (digest), 
	CONSTRAINT logins_token_id_fk FOREIGN KEY(token_id) REFERENCES tokens (id) ON DELETE CASCADE
);
INSERT INTO "logins" VALUES('f00d27a87d6f2246013c6685c022f3b2f6724ecf742f98a671bc1b00dd31bc12','link',NULL,'2026-12-27 13:46:00.000000');
CREATE TABLE lore (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	profile_id BIGINT NOT NULL, 
	gist TEXT NOT NULL, 
	text TEXT NOT NULL, 
	source_ids TEXT NOT NULL, 
	first_at DATETIME NOT NULL, 
	last_at DATETIME NOT NULL, 
	times_noted INTEGER NOT NULL, 
	CONSTRAINT lore_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE, 
	CONSTRAINT lore_profile_id_gist_key UNIQUE (profile_id, gist)
);
INSERT INTO "lore" VALUES(1,1,'45fa179ef0832ab01f0d9f22d0cb6f2aea5fa2ef4e66585a9423da3bfd8f8eef','Is mending an old radio.','["8"]','2026-12-27 12:00:00.000000','2026-12-27 13:21:00.000000',3);
INSERT INTO "lore" VALUES(3,4,'a56304a7d2652d032251245342a6ca224294646a1f9964a6df0be4f2b40cba03','猫を飼っている。','["4"]','2026-12-27 13:10:00.000000','2026-12-27 13:10:00.000000',1);
INSERT INTO "lore" VALUES(4,5,'45fa179ef0832ab01f0d9f22d0cb6f2aea5fa2ef4e66585a9423da3bfd8f8eef','Is mending an old radio.','["7"]','2026-12-27 13:10:00.000000','2026-12-27 13:10:00.000000',1);
CREATE TABLE messages (
	session_id BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	CONSTRAINT messages_pk PRIMARY KEY (session_id, "key"), 
	CONSTRAINT messages_session_id_fk FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);
INSERT INTO "messages" VALUES(1,'m1');
INSERT INTO "messages" VALUES(1,'m2');
INSERT INTO "messages" VALUES(1,'m3');
INSERT INTO "messages" VALUES(1,'m4');
INSERT INTO "messages" VALUES(1,'m5');
INSERT INTO "messages" VALUES(1,'m6');
INSERT INTO "messages" VALUES(1,'m7');
INSERT INTO "messages" VALUES(1,'m8');
INSERT INTO "messages" VALUES(1,'m9');
INSERT INTO "messages" VALUES(2,'m10');
INSERT INTO "messages" VALUES(3,'m11');
INSERT INTO "messages" VALUES(3,'m12');
INSERT INTO "messages" VALUES(3,'m13');
INSERT INTO "messages" VALUES(3,'m14');
INSERT INTO "messages" VALUES(4,'place:f3745e776cd76369e96a322fe9f1d8a3');
INSERT INTO "messages" VALUES(4,'wording:1e5182e48bd9c99df51436b368ffbde2');
INSERT INTO "messages" VALUES(4,'wording:4abe86dd39880694abd48e6d675c5fd8');
INSERT INTO "messages" VALUES(4,'moment:0ce9bf3cc6936fc47f4faaceb62561df');
INSERT INTO "messages" VALUES(4,'place:a10a24ded76e928ea5ea726fdafd887f');
INSERT INTO "messages" VALUES(4,'moment:f7e487ed7320be7b568c678c3d618c5d');
INSERT INTO "messages" VALUES(4,'moment:f7e487ed7320be7b568c678c3d618c5d:user');
INSERT INTO "messages" VALUES(4,'moment:f7e487ed7320be7b568c678c3d618c5d:assistant');
INSERT INTO "messages" VALUES(4,'moment:0ce9bf3cc6936fc47f4faaceb62561df:user');
INSERT INTO "messages" VALUES(4,'moment:0ce9bf3cc6936fc47f4faaceb62561df:assistant');
INSERT INTO "messages" VALUES(1,'m15');
INSERT INTO "messages" VALUES(1,'m16');
INSERT INTO "messages" VALUES(1,'m17');
INSERT INTO "messages" VALUES(1,'m18');
CREATE TABLE mirrors (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	profile_id BIGINT NOT NULL, 
	session TEXT NOT NULL, 
	position BIGINT NOT NULL, 
	text_digest TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	arrived_at DATETIME NOT NULL, 
	examined BOOLEAN NOT NULL, 
	CONSTRAINT mirrors_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE
);
INSERT INTO "mirrors" VALUES(1,1,'chat',5,'2e9f4020092a5a828ffbd5c3c8a41d186ddbaeb2ccccaca78cdadbb3d544f2d5','2026-12-27 12:00:00.000000','2026-12-27 12:00:00.000000',1);
INSERT INTO "mirrors" VALUES(2,1,'chat',9,'f3e8cb2b6603db409ed8c292ff1609b21f4d6609dbaba0795c891724bf3158a6','2026-12-27 12:10:00.000000','2026-12-27 12:10:00.000000',1);
CREATE TABLE outputs (
	run_id TEXT NOT NULL, 
	text TEXT NOT NULL, 
	stored_at DATETIME NOT NULL, 
	CONSTRAINT outputs_pk PRIMARY KEY (run_id), 
	CONSTRAINT outputs_run_id_fk FOREIGN KEY(run_id) REFERENCES executions (id) ON DELETE CASCADE
);
INSERT INTO "outputs" VALUES('1a2b75f3600e34731baf0a1','{"execution_id": "1a2b75f3600e34731baf0a1", "source_ids": ["1", "2"], "scene": {"location": "workshop", "activity": "fixing", "focus": "technology", "mode": "calm", "momentum": "blocked", "metrics": {"energy": 3, "depth": 2, "variety": 1}}, "lore": [{"text": "Is mending an old radio.", "source_ids": ["2"]}]}','2026-12-27 12:00:00.000000');
INSERT INTO "outputs" VALUES('1a2b75f3600cfafe00a76fd','{"run_id": "1a2b75f3600cfafe00a76fd", "decision": "send", "message": "Did the radio come back to life? (0a76fd)", "source_ids": ["2"], "revisit_at": "2026-12-30T12:00:00+00:00"}','2026-12-27 12:00:00.000000');
INSERT INTO "outputs" VALUES('1a2b7685dc07f4858196788','A radio, and no JSON.','2026-12-27 12:10:00.000000');
INSERT INTO "outputs" VALUES('1a2b79f4c40d94741f1b0c2','{"execution_id": "1a2b79f4c40d94741f1b0c2", "source_ids": ["3"], "scene": {"location": "workshop", "activity": "fixing", "focus": "technology", "mode": "calm", "momentum": "blocked", "metrics": {"energy": 3, "depth": 2, "variety": 1}}, "lore": [{"text": "Is mending an old radio.", "source_ids": ["3"]}]}','2026-12-27 13:10:00.000000');
INSERT INTO "outputs" VALUES('1a2b79f4c40e03e9f716a0e','{"execution_id": "1a2b79f4c40e03e9f716a0e", "source_ids": ["4", "5"], "scene": {"location": "workshop", "activity": "fixing", "focus": "technology", "mode": "calm", "momentum": "blocked", "metrics": {"energy": 3, "depth": 2, "variety": 1}}, "lore": [{"text": "\u732b\u3092\u98fc\u3063\u3066\u3044\u308b\u3002", "source_ids": ["4"]}]}','2026-12-27 13:10:00.000000');
INSERT INTO "outputs" VALUES('1a2b79f4c4079ba4a75efb1','{"execution_id": "1a2b79f4c4079ba4a75efb1", "source_ids": ["6", "7"], "scene": {"location": "workshop", "activity": "fixing", "focus": "technology", "mode": "calm", "momentum": "blocked", "metrics": {"energy": 3, "depth": 2, "variety": 1}}, "lore": [{"text": "Is mending an old radio.", "source_ids": ["7"]}]}','2026-12-27 13:10:00.000000');
INSERT INTO "outputs" VALUES('1a2b7a95e60885ae396c1bb','{"execution_id": "1a2b7a95e60885ae396c1bb", "source_ids": ["8"], "scene": {"location": "workshop", "activity": "fixing", "focus": "technology", "mode": "calm", "momentum": "blocked", "metrics": {"energy": 3, "depth": 2, "variety": 1}}, "lore": [{"text": "Is mending an old radio.", "source_ids": ["8"]}]}','2026-12-27 13:21:00.000000');
INSERT INTO "outputs" VALUES('1a2b7a95e60bc7f8df25a46','{"run_id": "1a2b7a95e60bc7f8df25a46", "decision": "send", "message": "Did the radio come back to life? (f25a46)", "source_ids": ["8"], "revisit_at": null}','2026-12-27 13:21:00.000000');
INSERT INTO "outputs" VALUES('1a2b7b28620fae963c9fb06','{"execution_id": "1a2b7b28620fae963c9fb06", "source_ids": ["9"], "scene": {"location": "workshop", "activity": "fixing", "focus": "technology", "mode": "calm", "momentum": "blocked", "metrics": {"energy": 3, "depth": 2, "variety": 1}}, "lore": [{"text": "Is mending an old radio.", "source_ids": ["9"]}]}','2026-12-27 13:31:00.000000');
CREATE TABLE pointers (
	profile_id BIGINT NOT NULL, 
	run_id TEXT NOT NULL, 
	receipt_digest TEXT NOT NULL, 
	pending BOOLEAN NOT NULL, 
	damaged BOOLEAN NOT NULL, 
	CONSTRAINT pointers_pk PRIMARY KEY (profile_id), 
	CONSTRAINT pointers_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE
);
INSERT INTO "pointers" VALUES(1,'1a2b7a95e60bc7f8df25a46','a9b9e74974f789750ef6e6a97183c516868714cff71586b52c5178c7258007d0',1,0);
CREATE TABLE profiles (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	name TEXT NOT NULL, 
	settings TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	paused_until DATETIME NOT NULL, 
	owner_wrote_at DATETIME NOT NULL, 
	forgotten_until DATETIME NOT NULL, 
	newest_at DATETIME NOT NULL, 
	newest_id BIGINT NOT NULL, 
	watermark_at DATETIME NOT NULL, 
	watermark_id BIGINT NOT NULL, 
	scene_revision BIGINT NOT NULL, 
	ambient_slot BIGINT NOT NULL, 
	ambient_ran_at DATETIME NOT NULL, 
	ambient_failures INTEGER NOT NULL, 
	ambient_retry_at DATETIME NOT NULL, 
	ambient_hold_until DATETIME NOT NULL, 
	ambient_due_at DATETIME, 
	cursor_at DATETIME NOT NULL, 
	cursor_id BIGINT NOT NULL, 
	dreaming_failures INTEGER NOT NULL, 
	dreaming_backoff_until DATETIME NOT NULL, 
	dreaming_due_at DATETIME, 
	CONSTRAINT profiles_name_key UNIQUE (name)
);
INSERT INTO "profiles" VALUES(1,'default','{"timezone":"UTC","ambient":{"min_interval":300,"batch_size":7},"dreaming":{"schedule":"0 9,14,19 * * *","jitter":0,"quiet_hours":null,"daily_limit":100,"cooldown":0,"idle_for":0,"max_unanswered":2,"confirm_within":72000,"instructions":"Be brief, s''il te plaît.","channel":{"kind":"webhook","url":"http://127.0.0.1:41461/hook","secret":"whsec_YSBrZXkgdGhhdCBvbmx5IHRoZSB0ZXN0cyB1c2U=","confirm":"mirror"}}}','2026-12-27 12:00:00.000000','1970-01-01 00:00:00.000000','2026-12-27 13:31:00.000000','1970-01-01 00:00:00.000000','2026-12-27 13:31:00.000000',9,'2026-12-27 13:21:00.000000',8,4,5,'2026-12-27 13:31:00.000000',0,'1970-01-01 00:00:00.000000','1970-01-01 00:00:00.000000','2026-12-27 15:31:00.000000','2026-12-27 13:21:00.000000',8,0,'1970-01-01 00:00:00.000000','2026-12-27 14:00:00.000000');
INSERT INTO "profiles" VALUES(4,'bo','{"timezone":"Asia/Tokyo","ambient":{"min_interval":300,"batch_size":5},"dreaming":{"schedule":"0 9,14,19 * * *","jitter":600,"quiet_hours":null,"daily_limit":2,"cooldown":14400,"idle_for":1800,"max_unanswered":2,"confirm_within":72000,"instructions":"","channel":{"kind":"apprise","url":"json://127.0.0.1:9/notes"}}}','2026-12-27 13:10:00.000000','9000-01-01 00:00:00.000000','2026-12-27 13:10:00.000000','1970-01-01 00:00:00.000000','2026-12-27 13:10:00.000000',5,'2026-12-27 13:10:00.000000',5,1,1,'2026-12-27 13:10:00.000000',0,'1970-01-01 00:00:00.000000','1970-01-01 00:00:00.000000',NULL,'1970-01-01 00:00:00.000000',0,0,'1970-01-01 00:00:00.000000','2026-12-28 00:02:23.000000');
INSERT INTO "profiles" VALUES(5,'cy','{"timezone":"Europe/Lisbon","ambient":{"min_interval":300,"batch_size":5},"dreaming":{"schedule":"0 9,14,19 * * *","jitter":600,"quiet_hours":"22:00-08:00","daily_limit":1,"cooldown":14400,"idle_for":1800,"max_unanswered":2,"confirm_within":72000,"instructions":"","channel":{"kind":"hermes","home":"/tmp/teddy-release/hermes","chats":["telegram:123"],"command":null}}}','2026-12-27 13:10:00.000000','1970-01-01 00:00:00.000000','2026-12-27 12:10:04.000000','1970-01-01 00:00:00.000000','2026-12-27 12:10:05.000000',7,'2026-12-27 12:10:05.000000',7,1,1,'2026-12-27 13:10:00.000000',0,'1970-01-01 00:00:00.000000','1970-01-01 00:00:00.000000',NULL,'1970-01-01 00:00:00.000000',0,0,'1970-01-01 00:00:00.000000','2026-12-27 14:02:23.000000');
INSERT INTO "profiles" VALUES(6,'untouched','{"timezone":null,"ambient":{"min_interval":300,"batch_size":5},"dreaming":{"schedule":"0 9,14,19 * * *","jitter":600,"quiet_hours":"22:00-08:00","daily_limit":2,"cooldown":14400,"idle_for":1800,"max_unanswered":2,"confirm_within":72000,"instructions":"","channel":null}}','2026-12-27 13:10:00.000000','1970-01-01 00:00:00.000000','1970-01-01 00:00:00.000000','1970-01-01 00:00:00.000000','1970-01-01 00:00:00.000000',0,'1970-01-01 00:00:00.000000',0,0,0,'1970-01-01 00:00:00.000000',0,'1970-01-01 00:00:00.000000','1970-01-01 00:00:00.000000',NULL,'1970-01-01 00:00:00.000000',0,0,'1970-01-01 00:00:00.000000',NULL);
CREATE TABLE pulses (
	service TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pulses_pk PRIMARY KEY (service)
);
INSERT INTO "pulses" VALUES('scheduler','2026-12-27 13:20:00.000000');
INSERT INTO "pulses" VALUES('proposal','2026-12-27 13:20:00.000000');
INSERT INTO "pulses" VALUES('heartbeat','2026-12-27 13:20:00.000000');
INSERT INTO "pulses" VALUES('delivery','2026-12-27 13:20:00.000000');
INSERT INTO "pulses" VALUES('status','2026-12-27 13:20:00.000000');
INSERT INTO "pulses" VALUES('intake','2026-12-27 13:20:00.000000');
CREATE TABLE receipts (
	run_id TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	profile_id BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	CONSTRAINT receipts_pk PRIMARY KEY (run_id, revision), 
	CONSTRAINT receipts_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE
);
INSERT INTO "receipts" VALUES('1a2b75f3600cfafe00a76fd',1,1,'{"at":"2026-12-27T12:00:00Z","attempts":0,"confirmation":null,"deadline":"2026-12-27T14:00:00Z","decision":null,"delivery":"waiting","handoff":{"at":"2026-12-27T12:00:00Z","channel_digest":"8ad6a4a5f97fe2fda22fe975ce8a946d29f598478a90a60df6ce90105ca453fc","expects_mirror":true,"origin":{"high_water":4,"route":"telegram:123","session":"chat"},"text_digest":"2e9f4020092a5a828ffbd5c3c8a41d186ddbaeb2ccccaca78cdadbb3d544f2d5"},"profile_id":1,"reason":"awaiting_send","result":"handoff","revision":1,"run_id":"1a2b75f3600cfafe00a76fd","source_count":2}','56376f81a973a93b775365c375862ce2f93eb4a57ec9fd449acd911414dfb491');
INSERT INTO "receipts" VALUES('1a2b75f3600cfafe00a76fd',2,1,'{"at":"2026-12-27T12:00:00Z","attempts":1,"confirmation":null,"deadline":"2026-12-28T08:00:00Z","decision":null,"delivery":"sending","handoff":{"at":"2026-12-27T12:00:00Z","channel_digest":"8ad6a4a5f97fe2fda22fe975ce8a946d29f598478a90a60df6ce90105ca453fc","expects_mirror":true,"origin":{"high_water":4,"route":"telegram:123","session":"chat"},"text_digest":"2e9f4020092a5a828ffbd5c3c8a41d186ddbaeb2ccccaca78cdadbb3d544f2d5"},"profile_id":1,"reason":"delivery_confirmation_pending","result":"handoff","revision":2,"run_id":"1a2b75f3600cfafe00a76fd","source_count":2}','55e95279b2b65f09231dec89b3094501da2c64fb55dca075c53a00467180c0cf');
INSERT INTO "receipts" VALUES('1a2b75f3600cfafe00a76fd',3,1,'{"at":"2026-12-27T12:00:00Z","attempts":1,"confirmation":null,"deadline":"2026-12-28T08:00:00Z","decision":null,"delivery":"accepted","handoff":{"at":"2026-12-27T12:00:00Z","channel_digest":"8ad6a4a5f97fe2fda22fe975ce8a946d29f598478a90a60df6ce90105ca453fc","expects_mirror":true,"origin":{"high_water":4,"route":"telegram:123","session":"chat"},"text_digest":"2e9f4020092a5a828ffbd5c3c8a41d186ddbaeb2ccccaca78cdadbb3d544f2d5"},"profile_id":1,"reason":"delivery_confirmation_pending","result":"handoff","revision":3,"run_id":"1a2b75f3600cfafe00a76fd","source_count":2}','b928c0be3afc1f4c7b46e6eec3fd95c56a98ef65264e921f4b1f470e46ea1cb0');
INSERT INTO "receipts" VALUES('1a2b75f3600cfafe00a76fd',4,1,'{"at":"2026-12-27T12:00:00Z","attempts":1,"confirmation":{"at":"2026-12-27T12:00:00Z","mirror_id":1},"deadline":null,"decision":null,"delivery":"delivered","handoff":{"at":"2026-12-27T12:00:00Z","channel_digest":"8ad6a4a5f97fe2fda22fe975ce8a946d29f598478a90a60df6ce90105ca453fc","expects_mirror":true,"origin":{"high_water":4,"route":"telegram:123","session":"chat"},"text_digest":"2e9f4020092a5a828ffbd5c3c8a41d186ddbaeb2ccccaca78cdadbb3d544f2d5"},"profile_id":1,"reason":"delivered","result":"handoff","revision":4,"run_id":"1a2b75f3600cfafe00a76fd","source_count":2}','ebda785b674702756c3c3bd241909d399ce72110de0978198708e0e89983b16b');
INSERT INTO "receipts" VALUES('1a2b7a95e60bc7f8df25a46',1,1,'{"at":"2026-12-27T13:21:00Z","attempts":0,"confirmation":null,"deadline":"2026-12-27T15:21:00Z","decision":null,"delivery":"waiting","handoff":{"at":"2026-12-27T13:21:00Z","channel_digest":"8ad6a4a5f97fe2fda22fe975ce8a946d29f598478a90a60df6ce90105ca453fc","expects_mirror":true,"origin":{"high_water":11,"route":"telegram:123","session":"chat"},"text_digest":"969ce94dc73e823fdd7726cfec47e83043e41f63a283eba5f865a27c0b22a322"},"profile_id":1,"reason":"awaiting_send","result":"handoff","revision":1,"run_id":"1a2b7a95e60bc7f8df25a46","source_count":2}','a9b9e74974f789750ef6e6a97183c516868714cff71586b52c5178c7258007d0');
CREATE TABLE scenes (
	profile_id BIGINT NOT NULL, 
	revision BIGINT NOT NULL, 
	run_id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	scene TEXT NOT NULL, 
	as_of DATETIME NOT NULL, 
	published_at DATETIME NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT scenes_pk PRIMARY KEY (profile_id, revision), 
	CONSTRAINT scenes_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE, 
	CONSTRAINT scenes_run_id_fk FOREIGN KEY(run_id) REFERENCES batches (run_id) ON DELETE CASCADE, 
	CONSTRAINT scenes_run_id_key UNIQUE (run_id)
);
INSERT INTO "scenes" VALUES(1,1,'1a2b75f3600e34731baf0a1','proposal','{"location":"workshop","activity":"fixing","focus":"technology","mode":"calm","momentum":"blocked","metrics":{"energy":3,"depth":2,"variety":1}}','2026-12-27 12:00:00.000000','2026-12-27 12:00:00.000000','2026-12-27 20:00:00.000000');
INSERT INTO "scenes" VALUES(1,2,'1a2b7685dc07f4858196788','fallback','{"location":"den","activity":"resting","focus":"general","mode":"calm","momentum":"steady","metrics":{"energy":1,"depth":1,"variety":1}}','2026-12-27 12:10:00.000000','2026-12-27 12:10:00.000000','2026-12-27 20:10:00.000000');
INSERT INTO "scenes" VALUES(1,3,'1a2b79f4c40d94741f1b0c2','proposal','{"location":"workshop","activity":"fixing","focus":"technology","mode":"calm","momentum":"blocked","metrics":{"energy":3,"depth":2,"variety":1}}','2026-12-27 12:10:00.000000','2026-12-27 13:10:00.000000','2026-12-27 21:10:00.000000');
INSERT INTO "scenes" VALUES(4,1,'1a2b79f4c40e03e9f716a0e','proposal','{"location":"workshop","activity":"fixing","focus":"technology","mode":"calm","momentum":"blocked","metrics":{"energy":3,"depth":2,"variety":1}}','2026-12-27 13:10:00.000000','2026-12-27 13:10:00.000000','2026-12-27 21:10:00.000000');
INSERT INTO "scenes" VALUES(5,1,'1a2b79f4c4079ba4a75efb1','proposal','{"location":"workshop","activity":"fixing","focus":"technology","mode":"calm","momentum":"blocked","metrics":{"energy":3,"depth":2,"variety":1}}','2026-12-27 12:10:05.000000','2026-12-27 13:10:00.000000','2026-12-27 21:10:00.000000');
INSERT INTO "scenes" VALUES(1,4,'1a2b7a95e60885ae396c1bb','proposal','{"location":"workshop","activity":"fixing","focus":"technology","mode":"calm","momentum":"blocked","metrics":{"energy":3,"depth":2,"variety":1}}','2026-12-27 13:21:00.000000','2026-12-27 13:21:00.000000','2026-12-27 21:21:00.000000');
CREATE TABLE sessions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	profile_id BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	route TEXT, 
	active_at DATETIME NOT NULL, 
	high_water BIGINT NOT NULL, 
	owner_wrote_at DATETIME, 
	unanswered TEXT, 
	unanswered_since DATETIME, 
	CONSTRAINT sessions_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE, 
	CONSTRAINT sessions_profile_id_key_key UNIQUE (profile_id, "key")
);
INSERT INTO "sessions" VALUES(1,1,'chat','telegram:123','2026-12-27 13:31:00.000000',13,'2026-12-27 13:31:00.000000',NULL,NULL);
INSERT INTO "sessions" VALUES(2,1,'aside',NULL,'2026-12-27 12:10:00.000000',1,'2026-12-27 12:10:00.000000','And the radio''s dial?','2026-12-27 12:10:00.000000');
INSERT INTO "sessions" VALUES(3,4,'chat','telegram:123','2026-12-27 13:10:00.000000',4,'2026-12-27 13:10:00.000000',NULL,NULL);
INSERT INTO "sessions" VALUES(4,5,'s1','telegram:123','2026-12-27 12:10:04.000000',4,'2026-12-27 12:10:04.000000',NULL,NULL);
CREATE TABLE sources (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	profile_id BIGINT NOT NULL, 
	completed_at DATETIME NOT NULL, 
	arrived_at DATETIME NOT NULL, 
	user_text TEXT NOT NULL, 
	assistant_text TEXT NOT NULL, 
	claimed_by TEXT, 
	consumed_by TEXT, 
	CONSTRAINT sources_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE
);
INSERT INTO "sources" VALUES(1,1,'2026-12-27 12:00:00.000000','2026-12-27 12:00:00.000000','The radio still hums.','Check the capacitor.',NULL,'1a2b75f3600e34731baf0a1');
INSERT INTO "sources" VALUES(2,1,'2026-12-27 12:00:00.000000','2026-12-27 12:00:00.000000','The radio still hums.','Check the capacitor.',NULL,'1a2b75f3600e34731baf0a1');
INSERT INTO "sources" VALUES(3,1,'2026-12-27 12:10:00.000000','2026-12-27 12:10:00.000000','Is the radio safe to touch?
The radio still hums.','Check the capacitor.',NULL,'1a2b79f4c40d94741f1b0c2');
INSERT INTO "sources" VALUES(4,4,'2026-12-27 13:10:00.000000','2026-12-27 13:10:00.000000','猫の名前は "Mochi" です 🐈
It''s a \ tabby.','Check the capacitor.',NULL,'1a2b79f4c40e03e9f716a0e');
INSERT INTO "sources" VALUES(5,4,'2026-12-27 13:10:00.000000','2026-12-27 13:10:00.000000','猫の名前は "Mochi" です 🐈
It''s a \ tabby.','Check the capacitor.',NULL,'1a2b79f4c40e03e9f716a0e');
INSERT INTO "sources" VALUES(6,5,'2026-12-27 12:10:03.000000','2026-12-27 13:10:00.000000','The tap drips.','About The tap drips.',NULL,'1a2b79f4c4079ba4a75efb1');
INSERT INTO "sources" VALUES(7,5,'2026-12-27 12:10:05.000000','2026-12-27 13:10:00.000000','The kitchen one.','About The kitchen one.',NULL,'1a2b79f4c4079ba4a75efb1');
INSERT INTO "sources" VALUES(8,1,'2026-12-27 13:21:00.000000','2026-12-27 13:21:00.000000','The radio still hums.','Check the capacitor.',NULL,'1a2b7a95e60885ae396c1bb');
INSERT INTO "sources" VALUES(9,1,'2026-12-27 13:31:00.000000','2026-12-27 13:31:00.000000','The radio still hums.','Check the capacitor.','1a2b7b28620fae963c9fb06',NULL);
CREATE TABLE switches (
	id INTEGER NOT NULL, 
	paused_until DATETIME, 
	breaker_opened_at DATETIME, 
	breaker_probe_at DATETIME, 
	CONSTRAINT switches_pk PRIMARY KEY (id)
);
INSERT INTO "switches" VALUES(1,NULL,NULL,NULL);
CREATE TABLE tallies (
	hour INTEGER NOT NULL, 
	job TEXT NOT NULL, 
	category TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	runs BIGINT NOT NULL, 
	CONSTRAINT tallies_pk PRIMARY KEY (hour, job, category, reason)
);
INSERT INTO "tallies" VALUES(499548,'ambient','published','imported',1);
INSERT INTO "tallies" VALUES(499548,'dreaming','delivered','delivered',1);
INSERT INTO "tallies" VALUES(499548,'ambient','fallback','invalid_completed_output',1);
INSERT INTO "tallies" VALUES(499549,'ambient','published','imported',4);
INSERT INTO "tallies" VALUES(499549,'dreaming','pending','awaiting_send',1);
INSERT INTO "tallies" VALUES(499549,'ambient','pending','awaiting_heartbeat',1);
CREATE TABLE tokens (
	id TEXT NOT NULL, 
	profile_id BIGINT, 
	digest TEXT NOT NULL, 
	label TEXT NOT NULL, 
	scopes TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	expires_at DATETIME, 
	CONSTRAINT tokens_pk PRIMARY KEY (id), 
	CONSTRAINT tokens_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE, 
	CONSTRAINT tokens_digest_key UNIQUE (digest)
);
INSERT INTO "tokens" VALUES('0efa68282812',1,'01a9856d9627c963165dcde43a6b375f16e984b7cda721aa20dc725dc7d99275','','scene','2026-12-27 12:10:00.000000',NULL);
INSERT INTO "tokens" VALUES('fc80c9e5c105',4,'52d0e132fd1b51694fd9c44376d52f4492c839759ff20467434fb30577b39db2','kept','ingest lore','2026-12-27 13:31:00.000000',NULL);
INSERT INTO "tokens" VALUES('7d42bbbf9141',5,'3333dcab99ee0624c740eaeddc4c96631367e447dcc4345625542ea1965336e8','kept','status control','2026-12-27 13:31:00.000000',NULL);
INSERT INTO "tokens" VALUES('7f62c8a7979b',NULL,'d70940cb3831d6565b29456467cda98e2934608ea1d396b7713b79a2a0d64172','kept','scene metrics','2026-12-27 13:31:00.000000',NULL);
CREATE INDEX profiles_ambient_due ON profiles (ambient_due_at) WHERE ambient_due_at IS NOT NULL;
CREATE INDEX profiles_dreaming_due ON profiles (dreaming_due_at) WHERE dreaming_due_at IS NOT NULL;
CREATE INDEX batches_profile_id_index ON batches (profile_id);
CREATE INDEX batches_with_text ON batches (claimed_at) WHERE packet IS NOT NULL;
CREATE UNIQUE INDEX one_open_batch_a_profile ON batches (profile_id) WHERE closed_at IS NULL;
CREATE INDEX executions_by_deadline ON executions (deadline) WHERE state IN ('queued', 'running');
CREATE INDEX executions_live ON executions (profile_id) WHERE state IN ('queued', 'running');
CREATE INDEX executions_queued ON executions (job, queued_at) WHERE state = 'queued';
CREATE INDEX executions_queued_at_index ON executions (queued_at);
CREATE INDEX handoffs_in_order ON handoffs (profile_id, handed_at);
CREATE INDEX handoffs_open ON handoffs (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX handoffs_waiting ON handoffs (next_attempt_at) WHERE next_attempt_at IS NOT NULL;
CREATE INDEX handoffs_with_text ON handoffs (handed_at) WHERE text IS NOT NULL;
CREATE INDEX mirrors_arrived_at_index ON mirrors (arrived_at);
CREATE INDEX mirrors_by_text ON mirrors (profile_id, text_digest);
CREATE INDEX mirrors_new ON mirrors (profile_id) WHERE NOT examined;
CREATE INDEX pointers_pending ON pointers (profile_id) WHERE pending;
CREATE INDEX receipts_profile_id_index ON receipts (profile_id);
CREATE INDEX sessions_on_route ON sessions (profile_id, route, active_at) WHERE route IS NOT NULL;
CREATE INDEX sessions_unanswered ON sessions (unanswered_since) WHERE unanswered_since IS NOT NULL;
CREATE INDEX sources_arrived_at_index ON sources (arrived_at);
CREATE INDEX sources_claimed ON sources (claimed_by) WHERE claimed_by IS NOT NULL;
CREATE INDEX sources_in_order ON sources (profile_id, completed_at, id);
CREATE INDEX follow_ups_profile_id_index ON follow_ups (profile_id);
CREATE INDEX outputs_stored_at_index ON outputs (stored_at);
CREATE INDEX tokens_profile_id_index ON tokens (profile_id);
CREATE INDEX logins_expires_at_index ON logins (expires_at);
CREATE INDEX logins_token_id_index ON logins (token_id);
CREATE INDEX batches_released ON batches (profile_id) WHERE packet IS NOT NULL AND cause <> 'imported';
CREATE INDEX history_by_category ON history (profile_id, category, at, run_id);
CREATE INDEX history_by_job ON history (profile_id, job, at, run_id);
CREATE INDEX history_in_order ON history (profile_id, at, run_id);
CREATE INDEX history_troubled ON history (at) WHERE reason IN ('no_valid_receipt', 'unknown', 'delivery_failed', 'delivery_rejected', 'delivery_unconfirmed');
CREATE INDEX pointers_damaged ON pointers (profile_id) WHERE damaged;
CREATE INDEX profiles_exhausted ON profiles (name) WHERE ambient_failures >= 3;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('profiles',6);
INSERT INTO "sqlite_sequence" VALUES('sessions',4);
INSERT INTO "sqlite_sequence" VALUES('sources',9);
INSERT INTO "sqlite_sequence" VALUES('lore',5);
INSERT INTO "sqlite_sequence" VALUES('mirrors',2);
COMMIT;
