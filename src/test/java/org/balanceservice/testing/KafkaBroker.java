package org.balanceservice.testing;

import static org.awaitility.Awaitility.await;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;

/** Kafka's own KRaft broker, inside this JVM. */
public final class KafkaBroker implements Dependency, AutoCloseable {
  private static KafkaBroker shared;

  private final int port = Ports.free();
  private final Properties config = new Properties();
  private KafkaRaftServer running;

  private KafkaBroker() {}

  /**
   * The JVM's one broker, for tests that do it no harm. Don't stop or close it. Its topics keep the
   * records of earlier tests, so use account ids of your own.
   */
  public static synchronized KafkaBroker shared() {
    if (shared == null && Containers.ENABLED) {
      var broker = new KafkaBroker();
      Containers.startKafka(broker.port);
      shared = broker;
    } else if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** A local broker of the caller's own. */
  public static KafkaBroker start() {
    var broker = stopped();
    broker.restart();
    return broker;
  }

  /** A local broker of the caller's own, which also speaks TLS on this port. */
  public static KafkaBroker startWithTls(Certificate certificate, int tlsPort) {
    var broker = stopped();
    Properties config = broker.config;
    config.put("listeners", config.get("listeners") + ",SSL://" + Ports.HOST + ":" + tlsPort);
    config.put(
        "listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SSL:SSL");
    config.put("ssl.keystore.type", "PEM");
    config.put("ssl.keystore.key", Unchecked.get(() -> Files.readString(certificate.key())));
    config.put(
        "ssl.keystore.certificate.chain",
        Unchecked.get(() -> Files.readString(certificate.certificate())));
    broker.restart();
    return broker;
  }

  /** A local broker that has its address, and does not run until {@link #restart}. */
  public static KafkaBroker stopped() {
    var broker = new KafkaBroker();
    Unchecked.run(broker::format);
    return Cleanup.atExit(broker);
  }

  private void format() throws Exception {
    Path directory = Cleanup.temporaryDirectory("kafka");
    String controller = Ports.HOST + ":" + Ports.free();
    config.put("process.roles", "broker,controller");
    config.put("node.id", "1");
    config.put("controller.quorum.voters", "1@" + controller);
    config.put("controller.listener.names", "CONTROLLER");
    config.put("listeners", "PLAINTEXT://" + address() + ",CONTROLLER://" + controller);
    config.put("log.dirs", directory.resolve("logs").toString());
    config.put("log.cleaner.dedupe.buffer.size", "2097152");
    config.put("offsets.topic.replication.factor", "1");
    config.put("offsets.topic.num.partitions", "1");
    config.put("transaction.state.log.replication.factor", "1");
    config.put("transaction.state.log.min.isr", "1");
    config.put("transaction.state.log.num.partitions", "1");
    config.put("log.cleaner.backoff.ms", "500");
    config.put("group.initial.rebalance.delay.ms", "0");
    config.put("controlled.shutdown.enable", "false");
    // A restarted broker can't register until its last session has expired, by default after 9 s.
    config.put("broker.session.timeout.ms", "4000");
    config.put("broker.heartbeat.interval.ms", "500");
    Path file = directory.resolve("server.properties");
    try (var writer = Files.newBufferedWriter(file)) {
      config.store(writer, null);
    }
    String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config=" + file};
    var silent = new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8);
    if (StorageTool.execute(format, silent) != 0) {
      throw new IllegalStateException("Could not format Kafka's storage in " + directory);
    }
  }

  /** Host and port, with a colon between. */
  public String address() {
    return Ports.HOST + ":" + port;
  }

  @Override
  public Map<String, String> settings() {
    return Map.of("spring.kafka.bootstrap-servers", address());
  }

  /** Stops it and keeps its records. */
  public synchronized void stop() {
    if (running != null) {
      running.shutdown();
      running.awaitShutdown();
      running = null;
    }
  }

  /** Stops it if it runs, and starts it with the same port and records. */
  public synchronized void restart() {
    stop();
    running = new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM);
    running.startup();
  }

  /** An admin client for the caller to close. */
  public Admin admin() {
    return Admin.create(clientConfig());
  }

  /** Appends a record and waits until the broker has it. Key and value may be null. */
  public void send(String topic, String key, String value) {
    try (var producer =
        new KafkaProducer<>(clientConfig(), new StringSerializer(), new StringSerializer())) {
      Unchecked.run(() -> producer.send(new ProducerRecord<>(topic, key, value)).get());
    }
  }

  /** Makes a topic refuse each batch of more bytes than this, until the result is closed. */
  public AutoCloseable refuseRecordsOver(int bytes, String topic) {
    limitBatches(topic, bytes);
    return () -> limitBatches(topic, 1_000_000);
  }

  private void limitBatches(String topic, int bytes) {
    configure(topic, "max.message.bytes", bytes);
  }

  /** Changes a setting of a topic, and waits until the broker has it. */
  public void configure(String topic, String name, Object value) {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    var entry = new ConfigEntry(name, value.toString());
    var change = new AlterConfigOp(entry, AlterConfigOp.OpType.SET);
    try (var admin = admin()) {
      Unchecked.run(
          () -> admin.incrementalAlterConfigs(Map.of(resource, List.of(change))).all().get());
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> admin.describeConfigs(List.of(resource)).all().get().get(resource),
              config -> config.get(name).value().equals(entry.value()));
    }
  }

  /** Every record that the topic holds now: none if it does not exist. */
  public List<ConsumerRecord<String, String>> records(String topic) {
    return records(topic, IsolationLevel.READ_UNCOMMITTED);
  }

  /** The records that a consumer with this {@code isolation.level} gets now. */
  public List<ConsumerRecord<String, String>> records(String topic, IsolationLevel isolation) {
    var config = new HashMap<>(clientConfig());
    config.put("isolation.level", isolation.toString());
    config.put("fetch.max.wait.ms", 10);
    var records = new ArrayList<ConsumerRecord<String, String>>();
    try (var consumer =
        new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
      var partitions =
          consumer.listTopics().getOrDefault(topic, List.of()).stream()
              .map(info -> new TopicPartition(topic, info.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      for (var end : consumer.endOffsets(partitions).entrySet()) {
        while (consumer.position(end.getKey()) < end.getValue()) {
          consumer.poll(Duration.ofMillis(100)).forEach(records::add);
        }
      }
    }
    return records;
  }

  private Map<String, Object> clientConfig() {
    return Map.of("bootstrap.servers", address());
  }

  @Override
  public void close() {
    stop();
    Cleanup.forget(this);
  }
}
