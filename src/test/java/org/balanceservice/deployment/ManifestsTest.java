package org.balanceservice.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.balanceservice.deployment.Manifests.FOLDER;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.balanceservice.testing.Image;
import org.junit.jupiter.api.Test;

/** The manifests fit Kubernetes' model, one another and the image. */
class ManifestsTest {
  private final Deployment deployment = Manifests.deployment();
  private final Service service = Manifests.read(FOLDER.resolve("service.yaml"), Service.class);
  private final PodDisruptionBudget budget =
      Manifests.read(FOLDER.resolve("pod-disruption-budget.yaml"), PodDisruptionBudget.class);
  private final PodSpec pod = Manifests.pod();
  private final Container container = Manifests.container();

  @Test
  void theModelRefusesAMisspeltField() {
    String misspelt = "spec: {template: {spec: {containers: [{livenesProbe: {}}]}}}";
    assertThatThrownBy(() -> Manifests.parse(misspelt, Deployment.class))
        .hasMessageContaining("livenesProbe");
  }

  @Test
  void eachHasTheKindAndVersionOfItsModelAndIsInTheKustomization() {
    for (HasMetadata resource : List.of(deployment, service, budget)) {
      assertThat(resource.getKind()).isEqualTo(HasMetadata.getKind(resource.getClass()));
      assertThat(resource.getApiVersion())
          .isEqualTo(HasMetadata.getApiVersion(resource.getClass()));
    }
    JsonNode kustomization = Manifests.kustomization();
    assertThat(kustomization.get("resources"))
        .extracting(JsonNode::asText)
        .containsExactlyInAnyOrder(
            FOLDER.toFile().list((folder, name) -> !name.equals("kustomization.yaml")));
    assertThat(kustomization.at("/images/0/name").asText()).isEqualTo(container.getImage());
    assertThat(kustomization.at("/configMapGenerator/0/name").asText())
        .isEqualTo(container.getEnvFrom().get(0).getConfigMapRef().getName());
  }

  @Test
  void selectorsPortsAndVolumesNameWhatThePodHas() {
    Map<String, String> labels = deployment.getSpec().getTemplate().getMetadata().getLabels();
    assertThat(deployment.getSpec().getSelector().getMatchLabels()).isEqualTo(labels);
    assertThat(service.getSpec().getSelector()).isEqualTo(labels);
    assertThat(budget.getSpec().getSelector().getMatchLabels()).isEqualTo(labels);

    ContainerPort port = container.getPorts().get(0);
    assertThat(port.getContainerPort()).hasToString(Image.instruction("EXPOSE"));
    assertThat(service.getSpec().getPorts().get(0).getTargetPort().getStrVal())
        .isEqualTo(port.getName());
    assertThat(
            Stream.of(
                container.getStartupProbe(),
                container.getLivenessProbe(),
                container.getReadinessProbe()))
        .extracting(probe -> probe.getHttpGet().getPort().getStrVal())
        .containsOnly(port.getName());
    assertThat(container.getVolumeMounts().stream().map(VolumeMount::getName))
        .hasSameElementsAs(pod.getVolumes().stream().map(Volume::getName).toList());
  }

  @Test
  void thePodRunsAsTheImagesUserWithNoPrivileges() {
    var user = pod.getSecurityContext();
    assertThat(user.getRunAsNonRoot()).isTrue();
    assertThat(user.getRunAsUser() + ":" + user.getRunAsGroup())
        .isEqualTo(Image.instruction("USER"));
    assertThat(container.getSecurityContext().getReadOnlyRootFilesystem()).isTrue();
    assertThat(container.getSecurityContext().getAllowPrivilegeEscalation()).isFalse();
    assertThat(container.getSecurityContext().getCapabilities().getDrop()).containsExactly("ALL");
  }
}
