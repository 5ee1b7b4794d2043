-- Legs that draw on holds, reversals, metadata, and the indexes that find a transfer.
-- H2 commits each statement by itself, so each can run again after a crash.

-- drawn is what legs have taken, and captured stays what the capture took.
alter table hold add column if not exists drawn numeric(38, 18) not null default 0;

-- The last three are on a transfer's first leg only.
alter table transfer_leg add column if not exists hold_id varchar(128);
alter table transfer_leg add column if not exists reverses varchar(128);
alter table transfer_leg add column if not exists reverses_rest boolean;
alter table transfer_leg add column if not exists made_at timestamp with time zone;
alter table transfer_leg add column if not exists ordinal int;
alter table transfer_leg add column if not exists reference varchar(510);

update transfer_leg l set ordinal = 0, (made_at, reference) = (
  select coalesce(max(h.changed_at), timestamp with time zone '1970-01-01 00:00:00Z'), max(h.reference)
  from account_history h where h.account_id = l.from_account and h.version = l.from_version)
where leg = 1 and ordinal is null;

create index if not exists transfer_leg_by_time on transfer_leg (made_at);
create index if not exists transfer_leg_by_reference on transfer_leg (reference, made_at);
create index if not exists transfer_leg_by_reversed on transfer_leg (reverses, made_at);
create index if not exists transfer_leg_by_hold on transfer_leg (hold_id);

-- The blocks of 64 versions in which an account has a line of a transfer.
create table if not exists transfer_block (
  account_id varchar(128) not null,
  block      bigint not null,
  primary key (account_id, block)
);
merge into transfer_block key (account_id, block)
select distinct account_id, version / 64 from account_history where transfer_id is not null;

-- made_at and ordinal are the transfer's, and the epoch and 0 for an account. H2 counts UTF-16 units,
-- and a code point takes up to two.
create table if not exists ledger_metadata (
  owner_id   varchar(128)  not null,
  owner_kind varchar(8)    not null,
  name       varchar(80)   not null,
  content    varchar(1000) not null,
  made_at    timestamp with time zone not null,
  ordinal    int           not null,
  primary key (owner_id, owner_kind, name)
);
create index if not exists ledger_metadata_by_content on ledger_metadata (content, name, owner_kind, made_at, owner_id);
