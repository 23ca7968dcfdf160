#include "webhook/transport/connection.hpp"

#include <array>
#include <optional>
#include <string_view>

#include <gtest/gtest.h>
#include <sys/socket.h>

namespace appset::webhook {
namespace {

using Wait = Connection::Wait;

/// A connection that was chosen for shedding before its event loop had looked at it.
class ChosenUnread : public testing::Test {
 protected:
  void SetUp() override {
    std::array<int, 2> ends{};
    checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()));
    peer.emplace(Descriptor(ends[0]));
    connection.emplace(Descriptor(ends[1]), service, commons, [] {}, now);
    choose();
  }

  void choose() { ASSERT_FALSE(commons.connections.make_way(1, now)); }

  bool is_answered() {
    std::array<char, 256> reply{};
    return std::string_view(reply.data(), peer->read(reply).bytes).starts_with("HTTP/1.1 200");
  }

  static constexpr std::string_view request = "GET / HTTP/1.1\r\n\r\n";
  Connection::Time now;
  Metrics metrics;
  Service service{[](const HttpRequest&) { return HttpResponse{200, "ok"}; }, nullptr};
  Commons commons{.metrics = metrics, .connections = Connections(1 << 20), .workers = Workers({}, metrics)};
  std::optional<Channel> peer;
  std::optional<Connection> connection;
};

TEST_F(ChosenUnread, IsShedIfItIsSilent) {
  EXPECT_EQ(connection->tend(now), Wait::closed);
}

TEST_F(ChosenUnread, IsServedIfItHasSpoken) {
  peer->write(request);
  EXPECT_EQ(connection->tend(now), Wait::input);
  EXPECT_TRUE(is_answered());
}

TEST_F(ChosenUnread, StaysIfItIsReadBeforeItIsTended) {
  peer->write(request);
  connection->advance(now);
  EXPECT_EQ(connection->tend(now), Wait::input);
}

TEST_F(ChosenUnread, IsSparedOnlyOnce) {
  peer->write("G");
  ASSERT_EQ(connection->tend(now), Wait::input);
  choose();
  peer->write("E");
  EXPECT_EQ(connection->tend(now), Wait::closed);
}

}  // namespace
}  // namespace appset::webhook
