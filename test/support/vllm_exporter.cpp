// The model of vLLM, for a real Prometheus to scrape. Each line of input has the requests a second and the
// count; it runs a cycle of 15 s, and prints its series and then an empty line.

#include <chrono>
#include <iostream>
#include <optional>

#include <fmt/format.h>

#include "replay/llm/vllm_service.h"
#include "replay/model/workload.h"

int main() {
  using namespace std::chrono_literals;
  using namespace trimtab;
  replay::VllmService service({});
  std::optional<replay::Workload> workload;
  replay::Requests requests;
  Duration now{};
  double load = 0;
  for (Replicas count = 0; std::cin >> load >> count;) {
    workload = workload.value_or(replay::Workload(count, 5min));
    workload->scale(count, Instant(now));
    service.set_ready(0, workload->ready(), 1);
    service.run_until(now += 15s, load);
    requests.add(service.take_outcomes());
    for (const replay::VllmService::Pod& pod : service.pods()) {
      std::cout << replay::vllm_exposition(fmt::format("llm-{}", pod.number), pod.replica.metrics());
    }
    std::cout << fmt::format("replicas {}\nready {}\ngateway {}\nrequests {}\nslow_requests {}\n\n", count,
                             workload->ready(), service.at_gateway(), requests.all, requests.slow)
              << std::flush;
  }
}
