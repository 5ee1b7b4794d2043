-- A leg names its two lines by their versions, so history needs no index of transfers.
-- H2 commits each statement by itself, so each can run again after a crash.

alter table transfer_leg add column if not exists from_version bigint;
alter table transfer_leg add column if not exists to_version bigint;

-- The concatenation keeps the planner from walking all lines of a busy account.
update transfer_leg l set
  from_version = (select max(h.version) from account_history h
                  where h.transfer_id = l.transfer_id and h.account_id || '' = l.from_account),
  to_version = (select max(h.version) from account_history h
                where h.transfer_id = l.transfer_id and h.account_id || '' = l.to_account)
where from_version is null;

drop index if exists account_history_by_transfer;
drop index if exists account_history_by_time;
