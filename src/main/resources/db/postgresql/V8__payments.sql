-- Legs that draw on holds, reversals, metadata, and the indexes that find a transfer.

-- drawn is what legs have taken, and captured stays what the capture took.
alter table hold add drawn numeric not null default 0;

drop trigger refuse_change on hold;
create trigger refuse_change
  before delete or truncate
    or update of id, account_id, amount, currency, life_seconds, reference, actor, state, drawn, captured, to_account
  on hold for each statement when (current_setting('balance.own_write', true) is distinct from 'on')
  execute function refuse_change('a hold could be placed or captured again');

-- A hold may now have any number of lines, and its ending must be found among them.
drop index account_history_by_hold;
create index account_history_by_hold on account_history (hold_id, kind) where hold_id is not null;

-- The last three are on a transfer's first leg only. A table of transfers would cost each of them
-- one more random key.
alter table transfer_leg
  add hold_id       varchar(128) collate "C",
  add reverses      varchar(128) collate "C",
  add reverses_rest boolean,
  add made_at       timestamptz,
  add ordinal       int,
  add reference     varchar(255);

alter table transfer_leg disable trigger refuse_change;
update transfer_leg l set ordinal = 0, (made_at, reference) = (
  select coalesce(max(h.changed_at), 'epoch'), max(h.reference) from account_history h
  where h.account_id = l.from_account and h.version = l.from_version)
where leg = 1;
set constraints all immediate;
alter table transfer_leg enable trigger refuse_change;

-- Only the search by time names that index's condition, so no other query can be planned on it.
create index transfer_leg_by_time on transfer_leg (made_at) where ordinal is not null;
create index transfer_leg_by_reference on transfer_leg (reference, made_at) where reference is not null;
create index transfer_leg_by_reversed on transfer_leg (reverses, made_at) where reverses is not null;
create index transfer_leg_by_hold on transfer_leg (hold_id) where hold_id is not null;

-- The blocks of 64 versions in which an account has a line of a transfer.
create table transfer_block (
  account_id varchar(128) collate "C" not null,
  block      bigint not null,
  primary key (account_id, block)
);
insert into transfer_block
select distinct account_id, version / 64 from account_history where transfer_id is not null;
create trigger refuse_change before update or delete or truncate on transfer_block
  for each statement execute function refuse_change('a search would miss transfers');

-- made_at and ordinal are the transfer's, and the epoch and 0 for an account.
create table ledger_metadata (
  owner_id   varchar(128) collate "C" not null,
  owner_kind varchar(8)   collate "C" not null,
  name       varchar(40)  collate "C" not null,
  content    varchar(500) collate "C" not null,
  made_at    timestamptz  not null,
  ordinal    int          not null,
  primary key (owner_id, owner_kind, name)
);
create index ledger_metadata_by_content on ledger_metadata (content, name, owner_kind, made_at, owner_id);

-- A report as of a time waits for the writers that began before it, and finds them by this lock. The
-- service's own transactions take it themselves.
create function mark_writer() returns trigger language plpgsql as $$
begin
  perform pg_advisory_xact_lock_shared(
    ((tg_relid::bigint & 1048575) << 43) + floor(extract(epoch from now()) * 1000)::bigint);
  return null;
end $$;
revoke all on function mark_writer() from public;
do $$
begin
  execute format('alter function mark_writer() set search_path = %I, pg_temp', current_schema());
end $$;

create trigger mark_writer before insert or update on account
  for each statement when (current_setting('balance.own_write', true) is distinct from 'on')
  execute function mark_writer();

-- No timeline opens while a restore has yet to finish these two tables.
do $$
begin
  execute replace(pg_get_functiondef('open_timeline'::regproc),
    '''hold_pkey''', '''hold_pkey'', ''ledger_metadata_pkey'', ''transfer_block_pkey''');
end $$;
