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
INSERT INTO "batches" VALUES('1a2b238da00844d78e06b50',1,'{"execution_id":"1a2b238da00844d78e06b50","sources":[{"assistant":"Check the capacitor.","completed_at":"2026-12-26T12:00:00Z","id":"1","user":"The radio still hums."},{"assistant":"Check the capacitor.","completed_at":"2026-12-26T12:00:00Z","id":"2","user":"The radio still hums."}]}','5ce7c0bd0f11c3e10b6498facd473c3798fdd10874a249913c85a5b103f3e3ed','2026-12-26 12:00:00.000000',2,2,0,'2026-12-26 12:00:00.000000',1800.0,NULL,'2026-12-26 12:00:00.000000','imported','imported',1);
INSERT INTO "batches" VALUES('1a2b24201c024b02b4c7b37',1,'{"execution_id":"1a2b24201c024b02b4c7b37","sources":[{"assistant":"Check the capacitor.","completed_at":"2026-12-26T12:10:00Z","id":"3","user":"Is the radio safe to touch?\nThe radio still hums."}]}','780d5c25c0ebbdbdb57a4648727d5389b7b5f860ca1f983d2a42693e37e73f39','2026-12-26 12:10:00.000000',3,1,0,'2026-12-26 12:10:00.000000',1800.0,NULL,'2026-12-26 12:10:00.000000','invalid_completed_output','invalid_completed_output',0);
INSERT INTO "batches" VALUES('1a2b278f040bcdaf3c5c7d1',1,'{"execution_id":"1a2b278f040bcdaf3c5c7d1","sources":[{"assistant":"Check the capacitor.","completed_at":"2026-12-26T12:10:00Z","id":"3","user":"Is the radio safe to touch?\nThe radio still hums."}]}','7d1f2c7beff116760c8b163c69f53cef4c0e3a75f6ba1568a152d8b53a8090c7','2026-12-26 12:10:00.000000',3,1,0,'2026-12-26 13:10:00.000000',1800.0,NULL,'2026-12-26 13:10:00.000000','imported','imported',1);
INSERT INTO "batches" VALUES('1a2b283026054dcfcc0aa6c',1,'{"execution_id":"1a2b283026054dcfcc0aa6c","sources":[{"assistant":"Check the capacitor.","completed_at":"2026-12-26T13:11:00Z","id":"4","user":"The radio still hums."},{"assistant":"Check the capacitor.","completed_at":"2026-12-26T13:21:00Z","id":"5","user":"The radio still hums."}]}','5242c22cac9f153af0700888027aeb718da2480920adfc8965a98014400ee312','2026-12-26 13:21:00.000000',5,2,0,'2026-12-26 13:21:00.000000',1800.0,NULL,NULL,NULL,NULL,0);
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
INSERT INTO "briefs" VALUES('1a2b238da00a9cc5dbd7102','["1", "2"]','2026-12-26 12:00:00.000000',2,'chat',NULL,1);
INSERT INTO "briefs" VALUES('1a2b279daa03cb5db2b814d','["3", "4"]','2026-12-26 13:11:00.000000',4,'chat',NULL,1);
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
INSERT INTO "executions" VALUES('1a2b238da00844d78e06b50',1,'ambient',1,0,'completed',NULL,'2026-12-26 12:00:00.000000','2026-12-26 12:00:00.000000','2026-12-26 12:00:00.000000','2026-12-26 12:15:15.000000');
INSERT INTO "executions" VALUES('1a2b238da00a9cc5dbd7102',1,'dreaming',NULL,1,'completed',NULL,'2026-12-26 12:00:00.000000','2026-12-26 12:00:00.000000','2026-12-26 12:00:00.000000','2026-12-26 12:15:15.000000');
INSERT INTO "executions" VALUES('1a2b24201c024b02b4c7b37',1,'ambient',2,0,'completed',NULL,'2026-12-26 12:10:00.000000','2026-12-26 12:10:00.000000','2026-12-26 12:10:00.000000','2026-12-26 12:25:15.000000');
INSERT INTO "executions" VALUES('1a2b278f040bcdaf3c5c7d1',1,'ambient',3,0,'completed',NULL,'2026-12-26 13:10:00.000000','2026-12-26 13:10:00.000000','2026-12-26 13:10:00.000000','2026-12-26 13:25:15.000000');
INSERT INTO "executions" VALUES('1a2b279daa03cb5db2b814d',1,'dreaming',NULL,1,'completed',NULL,'2026-12-26 13:11:00.000000','2026-12-26 13:11:00.000000','2026-12-26 13:11:00.000000','2026-12-26 13:26:15.000000');
INSERT INTO "executions" VALUES('1a2b283026054dcfcc0aa6c',1,'ambient',4,0,'completed',NULL,'2026-12-26 13:21:00.000000','2026-12-26 13:21:00.000000','2026-12-26 13:21:00.000000','2026-12-26 13:36:15.000000');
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
INSERT INTO "feeds" VALUES(1,'{"home":"/nonexistent/hermes","chats":[],"since":"1970-01-01T00:00:00Z"}','2026-12-26 12:10:00.000000',0,0.0,NULL,'absent');
CREATE TABLE follow_ups (
	run_id TEXT NOT NULL, 
	profile_id BIGINT NOT NULL, 
	due_at DATETIME NOT NULL, 
	source_ids TEXT NOT NULL, 
	CONSTRAINT follow_ups_pk PRIMARY KEY (run_id), 
	CONSTRAINT follow_ups_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE, 
	CONSTRAINT follow_ups_run_id_fk FOREIGN KEY(run_id) REFERENCES executions (id) ON DELETE CASCADE
);
INSERT INTO "follow_ups" VALUES('1a2b238da00a9cc5dbd7102',1,'2026-12-29 12:00:00.000000','["2"]');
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
INSERT INTO "handoffs" VALUES('1a2b238da00a9cc5dbd7102',1,0,'Did the radio come back to life? (bd7102)','8e721c04b7789de4c9397d63ea1a21837b563e7981f5477d60fc67c60467859c','aebdf55d2acac7e56a8c8f2d82a35a86f36c9f6da33abb7692f0a39f5039265f','2026-12-26 12:00:00.000000','delivered','2026-12-26 12:00:00.000000',NULL,NULL,1);
INSERT INTO "handoffs" VALUES('1a2b279daa03cb5db2b814d',1,0,'Did the radio come back to life? (2b814d)','1e091d915300764dcd634c65aa162457861e2d2875db1d7b272d92d43d7ac904','71708ac2cd1e0b7c30e560f75616bebc7c0e56e19542f27fe014ceb5d75a8a75','2026-12-26 13:11:00.000000','waiting',NULL,'2026-12-26 13:11:00.000000','2026-12-26 15:11:00.000000',NULL);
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
INSERT INTO "history" VALUES('1a2b238da00844d78e06b50',1,'2026-12-26 12:00:00.000000',499524,'ambient','published','imported','{"run_id":"1a2b238da00844d78e06b50","job":"ambient","category":"published","reason":"imported","cause":"imported","queued_at":"2026-12-26T12:00:00Z","started_at":"2026-12-26T12:00:00Z","finished_at":"2026-12-26T12:00:00Z","closed_at":"2026-12-26T12:00:00Z","claim_age":0,"counts":{"sources":2,"lore":1},"artifacts":{"packet":true,"output":true,"scene":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b238da00a9cc5dbd7102',1,'2026-12-26 12:00:00.000000',499524,'dreaming','delivered','delivered','{"run_id":"1a2b238da00a9cc5dbd7102","job":"dreaming","category":"delivered","reason":"delivered","manual":true,"queued_at":"2026-12-26T12:00:00Z","started_at":"2026-12-26T12:00:00Z","finished_at":"2026-12-26T12:00:00Z","closed_at":"2026-12-26T12:00:00Z","counts":{"sources":2,"send_attempts":1},"artifacts":{"output":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b24201c024b02b4c7b37',1,'2026-12-26 12:10:00.000000',499524,'ambient','fallback','invalid_completed_output','{"run_id":"1a2b24201c024b02b4c7b37","job":"ambient","category":"fallback","reason":"invalid_completed_output","cause":"invalid_completed_output","queued_at":"2026-12-26T12:10:00Z","started_at":"2026-12-26T12:10:00Z","finished_at":"2026-12-26T12:10:00Z","closed_at":"2026-12-26T12:10:00Z","claim_age":0,"counts":{"sources":1},"artifacts":{"packet":true,"output":true,"scene":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b278f040bcdaf3c5c7d1',1,'2026-12-26 13:10:00.000000',499525,'ambient','published','imported','{"run_id":"1a2b278f040bcdaf3c5c7d1","job":"ambient","category":"published","reason":"imported","cause":"imported","queued_at":"2026-12-26T13:10:00Z","started_at":"2026-12-26T13:10:00Z","finished_at":"2026-12-26T13:10:00Z","closed_at":"2026-12-26T13:10:00Z","claim_age":0,"counts":{"sources":1,"lore":1},"artifacts":{"packet":true,"output":true,"scene":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b279daa03cb5db2b814d',1,'2026-12-26 13:11:00.000000',499525,'dreaming','pending','awaiting_send','{"run_id":"1a2b279daa03cb5db2b814d","job":"dreaming","category":"pending","reason":"awaiting_send","manual":true,"queued_at":"2026-12-26T13:11:00Z","started_at":"2026-12-26T13:11:00Z","finished_at":"2026-12-26T13:11:00Z","deadline":"2026-12-26T15:11:00Z","counts":{"sources":2},"artifacts":{"output":true,"receipt":true}}');
INSERT INTO "history" VALUES('1a2b283026054dcfcc0aa6c',1,'2026-12-26 13:21:00.000000',499525,'ambient','pending','awaiting_heartbeat','{"run_id":"1a2b283026054dcfcc0aa6c","job":"ambient","category":"pending","reason":"awaiting_heartbeat","queued_at":"2026-12-26T13:21:00Z","started_at":"2026-12-26T13:21:00Z","finished_at":"2026-12-26T13:21:00Z","counts":{"sources":2},"artifacts":{"packet":true,"output":true}}');
CREATE TABLE logins (
	digest TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	token_id TEXT, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT logins_pk PRIMARY KEY (digest), 
	CONSTRAINT logins_token_id_fk FOREIGN KEY(token_id) REFERENCES tokens (id) ON DELETE CASCADE
);
INSERT INTO "logins" VALUES('62171850d33a3e672682fcfc615c81ab3015ed82e375787df3d3fa1aa1f43587','link',NULL,'2026-12-26 13:36:00.000000');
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
INSERT INTO "lore" VALUES(1,1,'45fa179ef0832ab01f0d9f22d0cb6f2aea5fa2ef4e66585a9423da3bfd8f8eef','Is mending an old radio.','["3"]','2026-12-26 12:00:00.000000','2026-12-26 13:10:00.000000',2);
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
INSERT INTO "messages" VALUES(1,'m11');
INSERT INTO "messages" VALUES(1,'m12');
INSERT INTO "messages" VALUES(1,'m13');
INSERT INTO "messages" VALUES(1,'m14');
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
INSERT INTO "mirrors" VALUES(1,1,'chat',5,'8e721c04b7789de4c9397d63ea1a21837b563e7981f5477d60fc67c60467859c','2026-12-26 12:00:00.000000','2026-12-26 12:00:00.000000',1);
INSERT INTO "mirrors" VALUES(2,1,'chat',9,'f3e8cb2b6603db409ed8c292ff1609b21f4d6609dbaba0795c891724bf3158a6','2026-12-26 12:10:00.000000','2026-12-26 12:10:00.000000',1);
CREATE TABLE outputs (
	run_id TEXT NOT NULL, 
	text TEXT NOT NULL, 
	stored_at DATETIME NOT NULL, 
	CONSTRAINT outputs_pk PRIMARY KEY (run_id), 
	CONSTRAINT outputs_run_id_fk FOREIGN KEY(run_id) REFERENCES executions (id) ON DELETE CASCADE
);
INSERT INTO "outputs" VALUES('1a2b238da00844d78e06b50','{"execution_id": "1a2b238da00844d78e06b50", "source_ids": ["1", "2"], "scene": {"location": "workshop", "activity": "fixing", "focus": "technology", "mode": "calm", "momentum": "blocked", "metrics": {"energy": 3, "depth": 2, "variety": 1}}, "lore": [{"text": "Is mending an old radio.", "source_ids": ["2"]}]}','2026-12-26 12:00:00.000000');
INSERT INTO "outputs" VALUES('1a2b238da00a9cc5dbd7102','{"run_id": "1a2b238da00a9cc5dbd7102", "decision": "send", "message": "Did the radio come back to life? (bd7102)", "source_ids": ["2"], "revisit_at": "2026-12-29T12:00:00+00:00"}','2026-12-26 12:00:00.000000');
INSERT INTO "outputs" VALUES('1a2b24201c024b02b4c7b37','A radio, and no JSON.','2026-12-26 12:10:00.000000');
INSERT INTO "outputs" VALUES('1a2b278f040bcdaf3c5c7d1','{"execution_id": "1a2b278f040bcdaf3c5c7d1", "source_ids": ["3"], "scene": {"location": "workshop", "activity": "fixing", "focus": "technology", "mode": "calm", "momentum": "blocked", "metrics": {"energy": 3, "depth": 2, "variety": 1}}, "lore": [{"text": "Is mending an old radio.", "source_ids": ["3"]}]}','2026-12-26 13:10:00.000000');
INSERT INTO "outputs" VALUES('1a2b279daa03cb5db2b814d','{"run_id": "1a2b279daa03cb5db2b814d", "decision": "send", "message": "Did the radio come back to life? (2b814d)", "source_ids": ["4"], "revisit_at": null}','2026-12-26 13:11:00.000000');
INSERT INTO "outputs" VALUES('1a2b283026054dcfcc0aa6c','{"execution_id": "1a2b283026054dcfcc0aa6c", "source_ids": ["4", "5"], "scene": {"location": "workshop", "activity": "fixing", "focus": "technology", "mode": "calm", "momentum": "blocked", "metrics": {"energy": 3, "depth": 2, "variety": 1}}, "lore": [{"text": "Is mending an old radio.", "source_ids": ["5"]}]}','2026-12-26 13:21:00.000000');
CREATE TABLE pointers (
	profile_id BIGINT NOT NULL, 
	run_id TEXT NOT NULL, 
	receipt_digest TEXT NOT NULL, 
	pending BOOLEAN NOT NULL, 
	damaged BOOLEAN NOT NULL, 
	CONSTRAINT pointers_pk PRIMARY KEY (profile_id), 
	CONSTRAINT pointers_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE
);
INSERT INTO "pointers" VALUES(1,'1a2b279daa03cb5db2b814d','514bb06ebeaae4e102c6c18092f3a0e6df67833c7c903f4c4576d427b0ae74be',1,0);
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
INSERT INTO "profiles" VALUES(1,'default','{"timezone":"UTC","ambient":{"min_interval":300,"batch_size":5},"dreaming":{"schedule":"0 9,14,19 * * *","jitter":0,"quiet_hours":null,"daily_limit":100,"cooldown":0,"idle_for":0,"max_unanswered":2,"confirm_within":72000,"instructions":"","channel":{"kind":"webhook","url":"http://127.0.0.1:36059/hook","secret":"whsec_YSBrZXkgdGhhdCBvbmx5IHRoZSB0ZXN0cyB1c2U=","confirm":"mirror"}}}','2026-12-26 12:00:00.000000','1970-01-01 00:00:00.000000','2026-12-26 13:21:00.000000','1970-01-01 00:00:00.000000','2026-12-26 13:21:00.000000',5,'2026-12-26 12:10:00.000000',3,3,4,'2026-12-26 13:21:00.000000',0,'1970-01-01 00:00:00.000000','1970-01-01 00:00:00.000000','2026-12-26 15:21:00.000000','2026-12-26 13:11:00.000000',4,0,'1970-01-01 00:00:00.000000','2026-12-26 14:00:00.000000');
CREATE TABLE pulses (
	service TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pulses_pk PRIMARY KEY (service)
);
INSERT INTO "pulses" VALUES('scheduler','2026-12-26 13:10:00.000000');
INSERT INTO "pulses" VALUES('proposal','2026-12-26 13:10:00.000000');
INSERT INTO "pulses" VALUES('heartbeat','2026-12-26 13:10:00.000000');
INSERT INTO "pulses" VALUES('delivery','2026-12-26 13:10:00.000000');
INSERT INTO "pulses" VALUES('status','2026-12-26 13:10:00.000000');
INSERT INTO "pulses" VALUES('intake','2026-12-26 13:10:00.000000');
CREATE TABLE receipts (
	run_id TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	profile_id BIGINT NOT NULL, 
	body TEXT NOT NULL, 
	digest TEXT NOT NULL, 
	CONSTRAINT receipts_pk PRIMARY KEY (run_id, revision), 
	CONSTRAINT receipts_profile_id_fk FOREIGN KEY(profile_id) REFERENCES profiles (id) ON DELETE CASCADE
);
INSERT INTO "receipts" VALUES('1a2b238da00a9cc5dbd7102',1,1,'{"at":"2026-12-26T12:00:00Z","attempts":0,"confirmation":null,"deadline":"2026-12-26T14:00:00Z","decision":null,"delivery":"waiting","handoff":{"at":"2026-12-26T12:00:00Z","channel_digest":"cba7623a5ff0ce5ce9d6217c1fed9d630c75063f76b011ba8f86d27a180b7822","expects_mirror":true,"origin":{"high_water":4,"route":"telegram:123","session":"chat"},"text_digest":"8e721c04b7789de4c9397d63ea1a21837b563e7981f5477d60fc67c60467859c"},"profile_id":1,"reason":"awaiting_send","result":"handoff","revision":1,"run_id":"1a2b238da00a9cc5dbd7102","source_count":2}','e83419748da6b65a17eb11fb941fb956e4bef72a8ca72b1275aff201d319afad');
INSERT INTO "receipts" VALUES('1a2b238da00a9cc5dbd7102',2,1,'{"at":"2026-12-26T12:00:00Z","attempts":1,"confirmation":null,"deadline":"2026-12-27T08:00:00Z","decision":null,"delivery":"sending","handoff":{"at":"2026-12-26T12:00:00Z","channel_digest":"cba7623a5ff0ce5ce9d6217c1fed9d630c75063f76b011ba8f86d27a180b7822","expects_mirror":true,"origin":{"high_water":4,"route":"telegram:123","session":"chat"},"text_digest":"8e721c04b7789de4c9397d63ea1a21837b563e7981f5477d60fc67c60467859c"},"profile_id":1,"reason":"delivery_confirmation_pending","result":"handoff","revision":2,"run_id":"1a2b238da00a9cc5dbd7102","source_count":2}','c8faeca3aeff372116686c49834a11f2916e4dc76f4fb573831ff0c140f7c1d6');
INSERT INTO "receipts" VALUES('1a2b238da00a9cc5dbd7102',3,1,'{"at":"2026-12-26T12:00:00Z","attempts":1,"confirmation":null,"deadline":"2026-12-27T08:00:00Z","decision":null,"delivery":"accepted","handoff":{"at":"2026-12-26T12:00:00Z","channel_digest":"cba7623a5ff0ce5ce9d6217c1fed9d630c75063f76b011ba8f86d27a180b7822","expects_mirror":true,"origin":{"high_water":4,"route":"telegram:123","session":"chat"},"text_digest":"8e721c04b7789de4c9397d63ea1a21837b563e7981f5477d60fc67c60467859c"},"profile_id":1,"reason":"delivery_confirmation_pending","result":"handoff","revision":3,"run_id":"1a2b238da00a9cc5dbd7102","source_count":2}','a14d1fb56c19f790870eb4b4197926fafe912543c2fec33fcd77ffae467c0075');
INSERT INTO "receipts" VALUES('1a2b238da00a9cc5dbd7102',4,1,'{"at":"2026-12-26T12:00:00Z","attempts":1,"confirmation":{"at":"2026-12-26T12:00:00Z","mirror_id":1},"deadline":null,"decision":null,"delivery":"delivered","handoff":{"at":"2026-12-26T12:00:00Z","channel_digest":"cba7623a5ff0ce5ce9d6217c1fed9d630c75063f76b011ba8f86d27a180b7822","expects_mirror":true,"origin":{"high_water":4,"route":"telegram:123","session":"chat"},"text_digest":"8e721c04b7789de4c9397d63ea1a21837b563e7981f5477d60fc67c60467859c"},"profile_id":1,"reason":"delivered","result":"handoff","revision":4,"run_id":"1a2b238da00a9cc5dbd7102","source_count":2}','076be6972fbf34c88ff6e3b123c74f88e7bb02d7a2d88389e25f690195817685');
INSERT INTO "receipts" VALUES('1a2b279daa03cb5db2b814d',1,1,'{"at":"2026-12-26T13:11:00Z","attempts":0,"confirmation":null,"deadline":"2026-12-26T15:11:00Z","decision":null,"delivery":"waiting","handoff":{"at":"2026-12-26T13:11:00Z","channel_digest":"cba7623a5ff0ce5ce9d6217c1fed9d630c75063f76b011ba8f86d27a180b7822","expects_mirror":true,"origin":{"high_water":11,"route":"telegram:123","session":"chat"},"text_digest":"1e091d915300764dcd634c65aa162457861e2d2875db1d7b272d92d43d7ac904"},"profile_id":1,"reason":"awaiting_send","result":"handoff","revision":1,"run_id":"1a2b279daa03cb5db2b814d","source_count":2}','514bb06ebeaae4e102c6c18092f3a0e6df67833c7c903f4c4576d427b0ae74be');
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
INSERT INTO "scenes" VALUES(1,1,'1a2b238da00844d78e06b50','proposal','{"location":"workshop","activity":"fixing","focus":"technology","mode":"calm","momentum":"blocked","metrics":{"energy":3,"depth":2,"variety":1}}','2026-12-26 12:00:00.000000','2026-12-26 12:00:00.000000','2026-12-26 20:00:00.000000');
INSERT INTO "scenes" VALUES(1,2,'1a2b24201c024b02b4c7b37','fallback','{"location":"den","activity":"resting","focus":"general","mode":"calm","momentum":"steady","metrics":{"energy":1,"depth":1,"variety":1}}','2026-12-26 12:10:00.000000','2026-12-26 12:10:00.000000','2026-12-26 20:10:00.000000');
INSERT INTO "scenes" VALUES(1,3,'1a2b278f040bcdaf3c5c7d1','proposal','{"location":"workshop","activity":"fixing","focus":"technology","mode":"calm","momentum":"blocked","metrics":{"energy":3,"depth":2,"variety":1}}','2026-12-26 12:10:00.000000','2026-12-26 13:10:00.000000','2026-12-26 21:10:00.000000');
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
INSERT INTO "sessions" VALUES(1,1,'chat','telegram:123','2026-12-26 13:21:00.000000',13,'2026-12-26 13:21:00.000000',NULL,NULL);
INSERT INTO "sessions" VALUES(2,1,'aside',NULL,'2026-12-26 12:10:00.000000',1,'2026-12-26 12:10:00.000000','And the radio''s dial?','2026-12-26 12:10:00.000000');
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
INSERT INTO "sources" VALUES(1,1,'2026-12-26 12:00:00.000000','2026-12-26 12:00:00.000000','The radio still hums.','Check the capacitor.',NULL,'1a2b238da00844d78e06b50');
INSERT INTO "sources" VALUES(2,1,'2026-12-26 12:00:00.000000','2026-12-26 12:00:00.000000','The radio still hums.','Check the capacitor.',NULL,'1a2b238da00844d78e06b50');
INSERT INTO "sources" VALUES(3,1,'2026-12-26 12:10:00.000000','2026-12-26 12:10:00.000000','Is the radio safe to touch?
The radio still hums.','Check the capacitor.',NULL,'1a2b278f040bcdaf3c5c7d1');
INSERT INTO "sources" VALUES(4,1,'2026-12-26 13:11:00.000000','2026-12-26 13:11:00.000000','The radio still hums.','Check the capacitor.','1a2b283026054dcfcc0aa6c',NULL);
INSERT INTO "sources" VALUES(5,1,'2026-12-26 13:21:00.000000','2026-12-26 13:21:00.000000','The radio still hums.','Check the capacitor.','1a2b283026054dcfcc0aa6c',NULL);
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
INSERT INTO "tallies" VALUES(499524,'ambient','published','imported',1);
INSERT INTO "tallies" VALUES(499524,'dreaming','delivered','delivered',1);
INSERT INTO "tallies" VALUES(499524,'ambient','fallback','invalid_completed_output',1);
INSERT INTO "tallies" VALUES(499525,'ambient','published','imported',1);
INSERT INTO "tallies" VALUES(499525,'dreaming','pending','awaiting_send',1);
INSERT INTO "tallies" VALUES(499525,'ambient','pending','awaiting_heartbeat',1);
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
INSERT INTO "tokens" VALUES('ab74f50a70dc',1,'13e2e6cb0960ac962bbe6917801cc8fb50915a3b32ec0de641dc2e67119d289f','','scene','2026-12-26 12:10:00.000000',NULL);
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
INSERT INTO "sqlite_sequence" VALUES('profiles',2);
INSERT INTO "sqlite_sequence" VALUES('sessions',2);
INSERT INTO "sqlite_sequence" VALUES('sources',5);
INSERT INTO "sqlite_sequence" VALUES('lore',2);
INSERT INTO "sqlite_sequence" VALUES('mirrors',2);
COMMIT;
