-- ISO 4217 codes and their decimals. The service fills it at start-up.
create table currency (
  code     varchar(3) primary key,
  decimals int not null
);

-- The balance has no declared scale, which would round silently. The trigger checks it instead.
create table account (
  id       varchar(64) collate "C" primary key,
  balance  numeric     not null constraint balance_is_not_negative check (balance >= 0)
                                constraint balance_has_at_most_18_digits check (balance < 1e18),
  currency varchar(3)  not null,
  version  bigint      not null default 1
) with (fillfactor = 80);

-- The version at which an id was last deleted. It stays when the id is created again.
create table tombstone (
  id      varchar(64) collate "C" primary key,
  version bigint not null
);

create table account_history (
  account_id      varchar(64) collate "C" not null,
  version         bigint      not null,
  kind            varchar(16) not null,
  amount          numeric     not null,
  balance         numeric     not null,
  currency        varchar(3)  not null,
  reference       varchar(255),
  idempotency_key varchar(255),
  changed_at      timestamptz not null default clock_timestamp(),
  primary key (account_id, version)
);
create index account_history_by_time on account_history (changed_at);

-- The first answer for each account id and key, joined by a space. A deletion's balance is null.
create table idempotency_key (
  scoped_key  varchar(320) collate "C" primary key,
  fingerprint varchar(64) not null,
  kind        varchar(16) not null,
  version     bigint      not null,
  balance     numeric,
  currency    varchar(3),
  created_at  timestamptz not null default clock_timestamp()
);
create index idempotency_key_by_time on idempotency_key (created_at);

-- Uncached, so that the order of tickets is the order in which they were drawn.
create sequence ticket cache 1;

-- A row with no account is a reset: anything may have changed.
create table change_log (
  id         bigint generated always as identity primary key,
  account_id varchar(64) collate "C",
  version    bigint      not null default 0,
  ticket     bigint      not null default 9223372036854775807,
  delivered  boolean     not null default false,
  logged_at  timestamptz not null default clock_timestamp(),
  stamped_at timestamptz
) with (autovacuum_vacuum_scale_factor = 0.02);
create index change_log_by_ticket on change_log (ticket);
create index change_log_undelivered on change_log (id) where not delivered;

create table member (
  id           bigint primary key,
  name         varchar(255) not null,
  lease_millis bigint       not null,
  ticket       bigint       not null
);

create table fleet (
  id           int primary key check (id = 1),
  history      bigint not null,
  lease_millis bigint not null,
  pruned       bigint not null
);
insert into fleet values (1, 0, 1000, 0);

-- Progress is shared, because a load balancer may send the question to any instance.
create table warm_up (
  id         varchar(36) primary key,
  state      varchar(16) not null,
  total      int         not null,
  done       int         not null,
  updated_at timestamptz not null
);
