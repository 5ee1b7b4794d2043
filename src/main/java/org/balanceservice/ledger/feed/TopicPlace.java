package org.balanceservice.ledger.feed;

import java.util.Map;

/**
 * How far the topic is accounted for. It is stored with the place in the log, and so after the
 * commits that were published. A database that has it therefore has those commits too.
 *
 * @param topicId Kafka's, which a topic that is made anew does not keep
 * @param timeline the one on which it was stored
 * @param offsets for each partition, the first that is not accounted for
 */
record TopicPlace(String topicId, String deployment, long timeline, Map<Integer, Long> offsets) {}
