/**
 * Real servers and service instances for tests, on loopback and free ports.
 *
 * <pre>{@code
 * try (var redis = RedisServer.start();
 *     var database = PostgresServer.shared().newDatabase();
 *     var service = Setup.of(database, redis, KafkaBroker.shared()).start()) {
 *   service.api().put("42", "100.00").expect(201);
 * }
 * }</pre>
 *
 * <p>Whatever a test leaves open ends with the JVM, on Ctrl-C too.
 *
 * <p>With {@code -Dtest.servers=docker}, {@code PostgresServer.shared()}, {@code
 * KafkaBroker.shared()} and {@code RedisServer.start()} are containers. The rest stays local: a
 * test's private PostgreSQL or Kafka, a Redis with a configuration of its own, Sentinel, Cluster
 * and the service.
 */
package org.balanceservice.testing;
