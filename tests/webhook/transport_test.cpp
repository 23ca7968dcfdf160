#include <algorithm>
#include <list>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "webhook/transport/backlog.hpp"
#include "webhook/transport/connections.hpp"
#include "webhook/transport/portions.hpp"
#include "webhook/transport/wire.hpp"

namespace appset::webhook {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using Grant = Connections::Grant;
using Phase = Connections::Phase;
using Progress = Wire::Progress;

Connections::Clock::time_point second(int number) {
  return Connections::Clock::time_point(std::chrono::seconds(number));
}

Progress feed(Wire& wire, std::string_view bytes, std::size_t piece = SIZE_MAX) {
  auto progress = Progress::incomplete;
  while (!bytes.empty() && progress == Progress::incomplete) {
    if (wire.space().empty()) wire.reserve(wire.next_capacity());
    const auto count = bytes.copy(wire.space().data(), std::min(piece, wire.space().size()));
    bytes.remove_prefix(count);
    progress = wire.parse(count);
  }
  return progress;
}

TEST(Wire, ReadsTheSameRequestHoweverItIsCut) {
  std::string body;
  for (int number = 0; body.size() < 70'000; ++number) body += std::to_string(number);
  const std::string head = "POST /validate?timeout=5s HTTP/1.1\r\nContent-Type: application/json\r\n";
  const auto whole = head + "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
  auto chunked = head + "Transfer-Encoding: chunked\r\n\r\n";
  for (std::size_t at = 0; at < body.size(); at += 9) {
    const auto chunk = body.substr(at, 9);
    chunked.append(std::to_string(chunk.size())).append("\r\n").append(chunk).append("\r\n");
  }
  chunked += "0\r\n\r\n";

  Wire wire(body.size());
  std::string output;
  for (const auto& request : {whole, chunked}) {
    for (const std::size_t piece : {1, 7, 4096, 1'000'000}) {
      ASSERT_EQ(feed(wire, request, piece), Progress::complete) << piece;
      EXPECT_EQ(wire.request().path, "/validate");
      EXPECT_EQ(wire.request().content_type, "application/json");
      EXPECT_TRUE(wire.request().body == body) << piece;
      wire.answer({200, "ok", "text/plain"}, true, output);
      EXPECT_FALSE(wire.begun());
      wire.reserve(0);
    }
  }
  EXPECT_EQ(output, "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 2\r\n\r\nok");
}

TEST(Wire, HoldsOnlyWhatHasArrived) {
  Wire wire(40'000'000);
  EXPECT_EQ(feed(wire, "POST / HTTP/1.1\r\nContent-Length: 40000000\r\n\r\n"), Progress::incomplete);
  EXPECT_EQ(wire.capacity(), Wire::first_capacity);
  EXPECT_EQ(feed(wire, std::string(100'000, 'x')), Progress::incomplete);
  EXPECT_LE(wire.capacity(), 400'000);
}

TEST(Wire, BoundsWhatIsNotBody) {
  std::string lines;
  while (lines.size() < 20'000) lines += "A: b\r\n";
  const std::string chunked = "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
  const std::string cases[] = {"GET / HTTP/1.1\r\n" + lines, chunked + "1;" + std::string(20'000, 'x'),
                               chunked + "0\r\n" + lines};
  for (const auto& endless : cases) {
    for (const std::size_t piece : {6, 1'000'000}) {
      Wire wire(1'000'000);
      EXPECT_EQ(feed(wire, endless, piece), Progress::malformed) << endless.substr(0, 60);
    }
  }
}

class Shedding : public testing::Test {
 protected:
  Connections::Entry& open(const std::string& name, Phase phase, int since, std::size_t bytes) {
    auto& entry = entries.emplace_back(connections, [this, name] { shed.push_back(name); }, second(since));
    entry.enter(phase, second(since));
    EXPECT_EQ(entry.hold(bytes, second(since)), Grant::now) << name;
    return entry;
  }

  Connections connections{160};
  std::list<Connections::Entry> entries;
  std::vector<std::string> shed;
};

TEST_F(Shedding, ATrickleGivesWayToABodyThatIsArriving) {
  open("trickle", Phase::unfinished, 1, 60);
  open("api server", Phase::idle, 0, 10);
  open("later trickle", Phase::unfinished, 2, 60);
  auto& ordinary = open("ordinary", Phase::unfinished, 9, 1);
  EXPECT_EQ(ordinary.hold(50, second(10)), Grant::soon);
  EXPECT_EQ(ordinary.hold(50, second(10)), Grant::soon);
  EXPECT_THAT(shed, ElementsAre("trickle"));
  entries.pop_front();
  EXPECT_EQ(ordinary.hold(50, second(10)), Grant::now);
  EXPECT_EQ(connections.bytes(), 120);
}

TEST_F(Shedding, TheWorstOffenderIsRefusedAndShedsNobody) {
  auto& greedy = open("greedy", Phase::unfinished, 0, 60);
  open("ordinary", Phase::unfinished, 9, 50);
  EXPECT_EQ(greedy.hold(120, second(10)), Grant::never);
  EXPECT_THAT(shed, IsEmpty());
}

TEST_F(Shedding, NobodyIsShedInVain) {
  open("deferred", Phase::deferred, 0, 100);
  open("trickle", Phase::unfinished, 0, 10);
  EXPECT_EQ(open("large", Phase::unfinished, 10, 1).hold(70, second(10)), Grant::never);
  EXPECT_THAT(shed, IsEmpty());
}

TEST_F(Shedding, AFloodDisplacesOnlyItself) {
  for (const auto& [flood, other] : {std::pair(Phase::opening, Phase::idle), {Phase::idle, Phase::opening}}) {
    entries.clear();
    shed.clear();
    open("oldest of all", other, 0, 0);
    for (int number = 1; number <= 3; ++number) open(std::to_string(number), flood, number, 0);
    EXPECT_TRUE(connections.make_way(5, second(10)));
    EXPECT_FALSE(connections.make_way(4, second(10)));
    EXPECT_THAT(shed, ElementsAre("1"));
  }
}

class Turns : public testing::Test {
 protected:
  std::list<Job> add(const std::string& tenant, std::size_t bytes, std::size_t held = 1) {
    return backlog.add({{tenant, bytes}, held, second(++clock)});
  }

  std::string start() {
    const auto job = backlog.start();
    return job ? job->need.tenant + std::to_string(job->need.bytes) : "none";
  }

  Backlog backlog{{.working_bytes = 100,
                   .running_per_tenant = 2,
                   .held_bytes = 100,
                   .held_bytes_per_tenant = 90,
                   .waiting = 4}};
  int clock = 0;
};

TEST_F(Turns, ATenantLeavesAWorkerForOthersAndBeginsWithItsCheapest) {
  for (const std::size_t bytes : {3, 1, 2}) add("a", bytes);
  EXPECT_THAT((std::vector{start(), start(), start()}), ElementsAre("a1", "a2", "none"));
  add("b", 9);
  EXPECT_EQ(start(), "b9");
}

TEST_F(Turns, ANewcomerWaitsForOneJobAndIsNotOvertaken) {
  for (const std::size_t bytes : {80, 80}) add("a", bytes);
  EXPECT_EQ(start(), "a80");
  add("b", 50);
  add("a", 1);
  EXPECT_EQ(start(), "none");
  backlog.end({{"a", 80}, 1});
  EXPECT_THAT((std::vector{start(), start(), start()}), ElementsAre("b50", "a1", "none"));
  EXPECT_EQ(backlog.working_bytes(), 51);
}

TEST_F(Turns, WhoeverHasMostWaitingIsTurnedAway) {
  for (const std::size_t bytes : {1, 2, 3, 4}) EXPECT_THAT(add("a", bytes), IsEmpty());
  EXPECT_EQ(add("b", 9, 90).front().need.bytes, 4);
  const auto surplus = add("c", 7, 20);
  ASSERT_EQ(surplus.size(), 2);
  EXPECT_EQ(surplus.back().need.tenant, "b");
  EXPECT_EQ(backlog.take_older_than(second(3)).size(), 2);
  EXPECT_THAT((std::vector{start(), start()}), ElementsAre("c7", "none"));
}

TEST_F(Turns, WhatATenantsRunningJobHoldsCountsAgainstIt) {
  add("a", 1, 90);
  EXPECT_EQ(start(), "a1");
  EXPECT_EQ(add("a", 2, 5).size(), 1);
  EXPECT_THAT(add("b", 3, 10), IsEmpty());
}

TEST(Portions, NeverPassTheBudget) {
  for (const std::size_t bytes : {std::size_t{32} << 20, std::size_t{256} << 20, std::size_t{1} << 40}) {
    for (const unsigned threads : {1, 8, 256}) {
      const auto parts = divide(bytes, threads);
      EXPECT_LE(threads * parts.loop_bytes + parts.connection_bytes + parts.worker_bytes, bytes);
      EXPECT_GT(parts.worker_bytes, bytes / 2);
    }
  }
}

}  // namespace
}  // namespace appset::webhook
