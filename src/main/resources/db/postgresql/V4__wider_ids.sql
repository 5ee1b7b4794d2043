-- Storage format 3: ids have up to 128 characters, and holds that are due can be found by account.

-- An instance of format 2 would refuse the new ids and ignore a transfer's key. A backup can hold
-- member rows too, so only a row that changes shows a running instance.
do $$
declare
  tickets bigint[] := array(select ticket from member_report);
begin
  perform pg_sleep(max(lease_millis) / 1000.0) from member;
  if exists (select from member_report where ticket <> all (tickets)) then
    raise object_in_use using
      message = 'An instance of the previous release is still running on this database',
      hint = 'Stop every instance of it, then start this release again.';
  end if;
end $$;

-- Each beat of such an instance reads this column, so one that is started later gets no lease.
alter table member_report rename deaf to misses_notices;

drop index hold_open_by_expiry;

alter table account alter id type varchar(128) collate "C";
alter table tombstone alter id type varchar(128) collate "C";
alter table account_history
  alter account_id type varchar(128) collate "C",
  alter transfer_id type varchar(128) collate "C",
  alter hold_id type varchar(128) collate "C";
alter table transfer_leg
  alter transfer_id type varchar(128) collate "C",
  alter from_account type varchar(128) collate "C",
  alter to_account type varchar(128) collate "C";
alter table hold
  alter id type varchar(128) collate "C",
  alter account_id type varchar(128) collate "C",
  alter to_account type varchar(128) collate "C";
alter table warm_up alter missing_ids type varchar(12900);

create index hold_open_by_expiry on hold (expires_at, id) where state = 'open';
create index hold_open_by_account_and_expiry on hold (account_id, expires_at) where state = 'open';

create or replace function account_prepare() returns trigger
language plpgsql set search_path from current as $$
declare
  allowed int;
  deleted record;
begin
  if tg_op = 'INSERT' then
    if new.id !~ '^[A-Za-z0-9._:@+|=~-]+$' or new.id !~ '[A-Za-z0-9]' or new.id ~ '^-[0-9]*[.]?[0-9]*$' then
      raise check_violation using message = format(
        '%L is not an account id: use A-Z a-z 0-9 . _ : @ - + | = ~ with a letter or digit, and no negative number',
        new.id);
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
