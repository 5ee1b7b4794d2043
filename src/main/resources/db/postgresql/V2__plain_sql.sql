-- These triggers make plain SQL on the account table an ordinary change. The service writes its
-- own history and change rows, and says so with "set local balance.own_write = 'on'".

create function account_prepare() returns trigger
language plpgsql set search_path from current as $$
declare
  allowed int;
begin
  if tg_op = 'INSERT' then
    if new.id !~ '^[A-Za-z0-9][A-Za-z0-9._:@-]*$' then
      raise check_violation using message = format(
        '%L is not an account id: use A-Z a-z 0-9 . _ : @ - and start with a letter or digit', new.id);
    end if;
    new.version := 1 + coalesce((select version from tombstone where id = new.id), 0);
  elsif new.id <> old.id or new.currency <> old.currency then
    raise check_violation using message = format(
      'the id and currency of account %s never change', old.id);
  else
    new.version := old.version + 1;
  end if;
  select decimals into allowed from currency where code = new.currency;
  if allowed is null then
    raise check_violation using message = format(
      '%L is not an ISO 4217 currency code such as CNY', new.currency);
  elsif new.balance <> round(new.balance, allowed) then
    raise check_violation using message = format(
      '%s has %s decimals, so %s would need rounding', new.currency, allowed, new.balance);
  end if;
  new.balance := round(new.balance, allowed);
  return new;
end $$;

-- The statements are planned anew each time: a plan kept from one row would crawl on a million.
create function account_record() returns trigger
language plpgsql set search_path from current as $$
declare
  changed bigint;
  -- The rows that earlier statements of this transaction changed.
  earlier bigint := coalesce(nullif(current_setting('balance.rows_changed', true), ''), '0');
begin
  if tg_op = 'INSERT' then
    execute 'insert into account_history (account_id, version, kind, amount, balance, currency)
             select id, version, ''sql'', balance, balance, currency from new_rows';
  else
    execute 'insert into account_history (account_id, version, kind, amount, balance, currency)
             select id, n.version, ''sql'', n.balance - o.balance, n.balance, n.currency
             from new_rows n join old_rows o using (id)';
  end if;
  get diagnostics changed = row_count;
  perform set_config('balance.rows_changed', (earlier + changed)::text, true);
  -- Past this size a reset is cheaper for every instance than applying the changes one by one.
  -- One reset covers the whole transaction, because it all becomes visible at once.
  if earlier + changed <= 10000 then
    insert into change_log (account_id, version) select id, version from new_rows;
  elsif earlier <= 10000 then
    insert into change_log (delivered) values (true);
  end if;
  return null;
end $$;

create function account_refuse_removal() returns trigger language plpgsql as $$
begin
  raise feature_not_supported using
    message = format('%s on the account table is refused: it would bypass history and the caches', tg_op),
    hint = 'Set the balance to zero, then call DELETE /balance/{id}.';
end $$;

create trigger prepare before insert or update on account for each row
  when (current_setting('balance.own_write', true) is distinct from 'on')
  execute function account_prepare();

create trigger record_insert after insert on account referencing new table as new_rows
  for each statement when (current_setting('balance.own_write', true) is distinct from 'on')
  execute function account_record();

create trigger record_update after update on account
  referencing old table as old_rows new table as new_rows
  for each statement when (current_setting('balance.own_write', true) is distinct from 'on')
  execute function account_record();

create trigger refuse_removal before delete or truncate on account
  for each statement when (current_setting('balance.own_write', true) is distinct from 'on')
  execute function account_refuse_removal();
