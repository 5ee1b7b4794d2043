-- Storage format 2: history becomes the only log and the only record of idempotency keys, and
-- accounts gain holds, credit limits and freezing.

-- An instance of format 1 follows change_log, which goes. A backup holds member rows too, so only
-- a row that changes shows a running instance.
do $$
declare
  tickets bigint[] := array(select ticket from member);
begin
  perform pg_sleep(max(lease_millis) / 1000.0) from member;
  if exists (select from member where ticket <> all (tickets)) then
    raise object_in_use using
      message = 'An instance of the previous release is still running on this database',
      hint = 'Stop every instance of it, then start this release again.';
  end if;
end $$;

drop table change_log, member;

alter table currency alter code type varchar(12);

-- log_position says which transaction wrote a row. Rows of format 1 have 0, which counts as old.
alter table account
  alter currency type varchar(12),
  add held         numeric     not null default 0,
  add credit_limit numeric     not null default 0,
  add frozen       boolean     not null default false,
  add log_position bigint      not null default 0,
  add changed_at   timestamptz not null default now(),
  drop constraint balance_is_not_negative,
  drop constraint balance_has_at_most_18_digits,
  add constraint available_is_not_negative check (balance + credit_limit - held >= 0),
  add constraint balance_has_at_most_18_digits check (abs(balance) < 1e18),
  add constraint credit_limit_is_0_to_18_digits check (credit_limit >= 0 and credit_limit < 1e18);

alter table tombstone
  add log_position bigint      not null default 0,
  add changed_at   timestamptz not null default now();

alter table account_history
  alter currency type varchar(12),
  add held         numeric not null default 0,
  add credit_limit numeric not null default 0,
  add frozen       boolean not null default false,
  add log_position bigint  not null default 0,
  add fingerprint  varchar(16),
  add actor        varchar(255),
  add transfer_id  varchar(64) collate "C",
  add hold_id      varchar(64) collate "C";

update account_history h set fingerprint = left(k.fingerprint, 16)
from idempotency_key k
where h.account_id = split_part(k.scoped_key, ' ', 1) and h.version = k.version;
drop table idempotency_key;

create index account_history_by_position on account_history (log_position, account_id, version);
-- Not unique: format 1 let a key be used again once it had expired. The account's lock guards it.
create index account_history_by_key on account_history (account_id, idempotency_key)
  where idempotency_key is not null;
create index account_history_by_transfer on account_history (transfer_id)
  where transfer_id is not null;
create index account_history_by_hold on account_history (hold_id) where hold_id is not null;
create index account_history_by_reference on account_history (account_id, reference, version)
  where reference is not null;
create index account_history_by_actor on account_history (account_id, actor, version)
  where actor is not null;

-- A transfer's reference, actor, time and balances are in its lines of history.
create table transfer_leg (
  transfer_id  varchar(64) collate "C" not null,
  leg          int         not null,
  from_account varchar(64) collate "C" not null,
  to_account   varchar(64) collate "C" not null,
  amount       numeric     not null,
  currency     varchar(12) not null,
  primary key (transfer_id, leg)
);

create table hold (
  id           varchar(64) collate "C" primary key,
  account_id   varchar(64) collate "C" not null,
  amount       numeric     not null,
  currency     varchar(12) not null,
  life_seconds bigint      not null,
  expires_at   timestamptz not null,
  reference    varchar(255),
  actor        varchar(255),
  state        varchar(16) not null,
  captured     numeric,
  to_account   varchar(64) collate "C"
);
create index hold_open_by_expiry on hold (expires_at) where state = 'open';
create index hold_open_by_account on hold (account_id, id) where state = 'open';

-- How far each durable reader of the log has come, and who reads for it until when.
create table log_reader (
  name       varchar(32) primary key,
  place      text        not null,
  holder     bigint      not null default 0,
  held_until timestamptz
);

alter table warm_up
  add missing     int           not null default 0,
  add missing_ids varchar(6500) not null default '';

create unlogged table instance_report (
  id          varchar(36) primary key,
  status      varchar(8000) not null,
  stopped     boolean       not null,
  reported_at timestamptz   not null
);

-- The protocol's own state.

-- timeline is the last one that an instance joined, and lease_millis the longest lease on it.
alter table fleet rename history to timeline;
alter table fleet
  drop pruned,
  add flushed_at bigint      not null default 0,
  add deployment varchar(36) not null default gen_random_uuid()::text;

-- A position is a transaction id plus an era times 2^48. Transaction ids mean nothing on another
-- cluster, so a database that is moved by a dump or by logical replication begins a new era. A row
-- notes where it was written, which no such copy of it can match.
create table log_era (
  era    bigint primary key,
  origin text
);

-- A crash, a promotion and a physical restore each empty an unlogged table. The origin tells the
-- row from its copy in a restored dump, or in a database that was made from this one as a template.
create unlogged table timeline (
  name         bigint primary key,
  era          bigint      not null,
  server_start timestamptz not null,
  origin       text
);

create view current_timeline as
select name, era << 48 as base from timeline t
where server_start = pg_postmaster_start_time()
  and origin = pg_relation_filepath(t.tableoid) || '/' || t.xmin::text
  and era = (select max(era) from log_era);

create unlogged table member (
  id           bigint primary key,
  name         varchar(255) not null,
  lease_millis bigint       not null
);

-- With the ticket in the key, the live version of a row is the first that a backward scan meets,
-- however many dead ones a long snapshot keeps.
create unlogged table member_report (
  member_id           bigint  not null,
  ticket              bigint  not null,
  applied             text    not null,
  deaf                boolean not null,
  checkpoint_snapshot text,
  checkpoint_horizon  bigint,
  primary key (member_id, ticket)
);

create function current_era() returns bigint
language plpgsql security definer set search_path from current as $$
declare
  cluster text := (select system_identifier from pg_control_system());
  latest bigint;
  native boolean;
begin
  select era, origin = concat_ws('/', cluster, tableoid, xmin) into latest, native
  from log_era order by era desc limit 1;
  if native then
    return latest;
  end if;
  latest := 1 + greatest(latest, (select max(log_position) >> 48 from account_history), -1);
  insert into log_era (era) values (latest) on conflict do nothing;
  update log_era set origin = concat_ws('/', cluster, tableoid, xmin)
  where era = latest and origin is null;
  return latest;
end $$;

-- The position of this transaction. Plain SQL may come before any instance has named a timeline.
create function log_position() returns bigint
language plpgsql security definer set search_path from current as $$
begin
  return coalesce((select base from current_timeline), current_era() << 48)
    + pg_current_xact_id()::text::bigint;
end $$;

create function open_timeline(new_name bigint, out name bigint, out quiet_millis bigint)
language plpgsql set search_path from current as $$
begin
  -- pg_restore adds each table's keys after its rows, and the triggers last.
  if not exists (select from pg_trigger where tgrelid = 'account'::regclass and tgname = 'record_update')
    or exists (
      select from unnest(array['account_pkey', 'account_history_pkey', 'account_history_by_position',
        'currency_pkey', 'fleet_pkey', 'hold_pkey', 'log_era_pkey', 'member_pkey', 'member_report_pkey',
        'timeline_pkey', 'tombstone_pkey', 'transfer_leg_pkey']) as needed
      where to_regclass(needed) is null) then
    raise object_not_in_prerequisite_state using message = 'The database is still being restored';
  end if;
  perform set_config('synchronous_commit', 'off', true);
  perform from fleet for update;
  if not exists (select from current_timeline) then
    delete from timeline;
    delete from member;
    delete from member_report;
    insert into timeline values (new_name, current_era(), pg_postmaster_start_time());
    update timeline t set origin = pg_relation_filepath(t.tableoid) || '/' || t.xmin::text;
  end if;
  -- Nobody joins a timeline before it has been quiet for a lease.
  select t.name, case when f.timeline = t.name then 0 else f.lease_millis end
  into strict name, quiet_millis from current_timeline t, fleet f;
end $$;

-- Plain SQL. These are the money rules once more, for changes that don't come through the service.

create or replace function account_prepare() returns trigger
language plpgsql set search_path from current as $$
declare
  allowed int;
  deleted record;
begin
  if tg_op = 'INSERT' then
    if new.id !~ '^[A-Za-z0-9][A-Za-z0-9._:@-]*$' then
      raise check_violation using message = format(
        '%L is not an account id: use A-Z a-z 0-9 . _ : @ - and start with a letter or digit', new.id);
    end if;
    select version, changed_at into deleted from tombstone where id = new.id;
    new.version := 1 + coalesce(deleted.version, 0);
    new.changed_at := greatest(clock_timestamp(), deleted.changed_at);
  elsif new.id <> old.id or new.currency <> old.currency then
    raise check_violation using message = format(
      'the id and currency of account %s never change', old.id);
  elsif old.frozen and new.frozen and new.balance <> old.balance then
    raise check_violation using message = format('account %s is frozen', old.id);
  else
    new.version := old.version + 1;
    new.changed_at := greatest(clock_timestamp(), old.changed_at);
  end if;
  if new.held <> coalesce(old.held, 0) then
    raise check_violation using message = format(
      'held is the sum of the open holds of account %s, and changes only with them', new.id);
  end if;

  select decimals into allowed from currency where code = new.currency;
  if allowed is null then
    raise check_violation using message = format(
      '%L is not a currency code of the table currency, such as CNY', new.currency);
  elsif new.balance <> round(new.balance, allowed) or new.credit_limit <> round(new.credit_limit, allowed) then
    raise check_violation using message = format(
      '%s has %s decimals, so %s would need rounding', new.currency, allowed,
      case when new.balance <> round(new.balance, allowed) then new.balance else new.credit_limit end);
  end if;
  new.balance := round(new.balance, allowed);
  new.credit_limit := round(new.credit_limit, allowed);

  new.log_position := coalesce(
    nullif(current_setting('balance.log_position', true), ''),
    set_config('balance.log_position', log_position()::text, true));
  return new;
end $$;

-- The statements are planned anew each time: a plan kept from one row would crawl on a million.
create or replace function account_record() returns trigger
language plpgsql set search_path from current as $$
begin
  execute format(
    'insert into account_history (account_id, version, kind, amount, balance, currency, held,
                                  credit_limit, frozen, log_position, changed_at, actor)
     select id, n.version, ''sql'', n.balance - %s, n.balance, n.currency, n.held,
            n.credit_limit, n.frozen, n.log_position, n.changed_at, current_user
     from new_rows n %s',
    case when tg_op = 'INSERT' then '0' else 'o.balance' end,
    case when tg_op = 'INSERT' then '' else 'join old_rows o using (id)' end);
  return null;
end $$;
