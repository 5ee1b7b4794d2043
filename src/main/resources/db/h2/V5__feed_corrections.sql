-- H2 commits each statement by itself, so each can run again after a crash.

-- One row: for each partition of the feed's topic, the offset up to which it is accounted for.
create table if not exists feed_topic (
  id         int primary key check (id = 1),
  topic_id   varchar(36) not null,
  deployment varchar(36) not null,
  timeline   bigint      not null,
  offsets    varchar     not null
);
merge into feed_topic key (id) values (1, '', '', 0, '{}');

-- What a new publisher has found on the topic, until it has sent the corrections.
create table if not exists feed_check (
  account_id  varchar(128) primary key,
  matched     bigint not null,
  valid_up_to bigint
);
