-- Storage format 3: ids have up to 128 characters, and holds that are due can be found by account.
-- H2 commits each statement by itself, so each can run again after a crash.

alter table account alter column id set data type varchar(128);
alter table tombstone alter column id set data type varchar(128);
alter table account_history alter column account_id set data type varchar(128);
alter table account_history alter column transfer_id set data type varchar(128);
alter table account_history alter column hold_id set data type varchar(128);
alter table transfer_leg alter column transfer_id set data type varchar(128);
alter table transfer_leg alter column from_account set data type varchar(128);
alter table transfer_leg alter column to_account set data type varchar(128);
alter table hold alter column id set data type varchar(128);
alter table hold alter column account_id set data type varchar(128);
alter table hold alter column to_account set data type varchar(128);
alter table warm_up alter column missing_ids set data type varchar(12900);

-- H2 counts UTF-16 units, and a code point takes up to two.
alter table account_history alter column reference set data type varchar(510);
alter table account_history alter column actor set data type varchar(510);
alter table hold alter column reference set data type varchar(510);
alter table hold alter column actor set data type varchar(510);

drop index if exists hold_open_by_expiry;
create index hold_open_by_expiry on hold (state, expires_at, id);
create index if not exists hold_open_by_account_and_expiry on hold (account_id, state, expires_at);
