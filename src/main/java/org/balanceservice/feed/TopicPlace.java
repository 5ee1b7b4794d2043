package org.balanceservice.feed;

import java.util.Map;
import org.balanceservice.db.Database;
import org.balanceservice.db.Pool;
import org.balanceservice.db.RoundTrip;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/**
 * How far the topic is accounted for. It is stored with the place in the log, and so after the
 * commits that were published. A database that has it therefore has those commits too.
 *
 * @param topicId Kafka's, which a topic that is made anew does not keep
 * @param timeline the one on which it was stored
 * @param offsets for each partition, the first that is not accounted for
 */
record TopicPlace(String topicId, String deployment, long timeline, Map<Integer, Long> offsets) {
  static TopicPlace load(Database database, long timeline) {
    return database
        .trip(Pool.CHORES, timeline)
        .list(
            "select topic_id, deployment, timeline, offsets from feed_topic",
            (row, n) ->
                new TopicPlace(
                    row.getString(1),
                    row.getString(2),
                    row.getLong(3),
                    JsonMapper.shared()
                        .readValue(row.getString(4), new TypeReference<Map<Integer, Long>>() {})))
        .get(0);
  }

  void store(RoundTrip trip) {
    trip.update(
        "update feed_topic set topic_id = ?, deployment = ?, timeline = ?, offsets = ?",
        topicId,
        deployment,
        timeline,
        JsonMapper.shared().writeValueAsString(offsets));
  }
}
