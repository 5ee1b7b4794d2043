-- Guards against plain SQL that would let money move twice, or run code with the owner's rights.

-- Records that only grow. History holds the idempotency keys, legs and holds the ids that were used,
-- and a tombstone the last version of a deleted account. A currency gives every amount its scale.

create function refuse_change() returns trigger language plpgsql as $$
begin
  raise feature_not_supported using
    message = format('%s on the %s table is refused: %s', tg_op, tg_table_name, tg_argv[0]),
    hint = 'Correct a balance with a new change, through the API or the account table.';
end $$;

create trigger refuse_change before update or delete or truncate on account_history
  for each statement execute function refuse_change('a repeated request could move money again');

create trigger refuse_change before update or delete or truncate on transfer_leg
  for each statement execute function refuse_change('a repeated transfer could move money again');

create trigger refuse_change before update or delete or truncate on currency
  for each statement execute function refuse_change('stored amounts depend on it');

-- When a hold expires decides no amount, so expires_at may change.
create trigger refuse_change
  before delete or truncate
    or update of id, account_id, amount, currency, life_seconds, reference, actor, state, captured, to_account
  on hold for each statement when (current_setting('balance.own_write', true) is distinct from 'on')
  execute function refuse_change('a hold could be placed or captured again');

create trigger refuse_change before update or delete or truncate on tombstone
  for each statement when (current_setting('balance.own_write', true) is distinct from 'on')
  execute function refuse_change('an account could repeat a version');

-- The service's own transactions bypass the triggers that keep history. A write that a team's trigger
-- makes inside one would bypass them too.
do $$
declare
  ledger text;
begin
  foreach ledger in array array['account', 'account_history', 'transfer_leg', 'hold', 'tombstone'] loop
    execute format(
      'create trigger refuse_nested_change before insert or update or delete on %I for each statement
       when (pg_trigger_depth() > 0 and current_setting(''balance.own_write'', true) = ''on'')
       execute function refuse_change(''it comes from a trigger, and would bypass history and the caches'')',
      ledger);
  end loop;
end $$;

-- The service calls this for a row that it wrote, and that the table did not take as it was.
create function refuse_altered_row(table_name text) returns void language plpgsql as $$
begin
  raise triggered_action_exception using
    message = format('a trigger skipped or altered a row of %s, and may only raise an error', table_name);
end $$;

-- As before, and it refuses a change whose line of history another trigger has skipped.
create or replace function account_record() returns trigger language plpgsql as $$
declare
  recorded bigint;
begin
  execute format(
    'insert into account_history (account_id, version, kind, amount, balance, currency, held,
                                  credit_limit, frozen, log_position, changed_at, actor)
     select id, n.version, ''sql'', n.balance - %s, n.balance, n.currency, n.held,
            n.credit_limit, n.frozen, n.log_position, n.changed_at, current_user
     from new_rows n %s',
    case when tg_op = 'INSERT' then '0' else 'o.balance' end,
    case when tg_op = 'INSERT' then '' else 'join old_rows o using (id)' end);
  get diagnostics recorded = row_count;
  if recorded <> (select count(*) from new_rows) then
    raise triggered_action_exception using
      message = 'a trigger skipped a row of account_history, and may only raise an error';
  end if;
  return null;
end $$;

-- A restore in place drops the triggers first. If it then stops, the timeline must end all the same.
create or replace view current_timeline as
select name, era << 48 as base from timeline t
where server_start = pg_postmaster_start_time()
  and origin like rtrim(pg_relation_filepath(t.tableoid), '0123456789') || '%/' || t.xmin::text
  and era = (select max(era) from log_era)
  and exists (select from pg_trigger where tgrelid = 'account'::regclass and tgname = 'record_update');

-- Functions. They are named one by one, since the schema may have another application's too.

-- With the owner's rights, so that a role for plain SQL needs the right to call no function.
alter function account_prepare() security definer;

do $$
declare
  ours regprocedure[] := array[
    'account_prepare()', 'account_record()', 'account_refuse_removal()', 'refuse_change()',
    'current_era()', 'log_position()', 'open_timeline(bigint)', 'refuse_altered_row(text)'];
  routine record;
  runner text;
begin
  for routine in
    select oid::regprocedure as name, prorettype = 'trigger'::regtype as is_trigger
    from pg_proc where oid = any (ours::oid[])
  loop
    -- Unless the path names pg_temp, the caller's temporary tables and views come before ours.
    execute format('alter function %s set search_path = %I, pg_temp', routine.name, current_schema());
    execute format('revoke all on function %s from public', routine.name);

    -- A trigger fires without this right. A role that runs the service is one that may update fleet.
    continue when routine.is_trigger;
    for runner in
      select case grantee when 0 then 'public' else grantee::regrole::text end
      from pg_class, aclexplode(relacl) where oid = 'fleet'::regclass and privilege_type = 'UPDATE'
    loop
      execute format('grant execute on function %s to %s', routine.name, runner);
    end loop;
  end loop;
end $$;
