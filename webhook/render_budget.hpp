#pragma once

#include <atomic>

#include "model/world.hpp"
#include "render/render.hpp"

namespace appset::webhook {

/// What all requests together may spend on rendering. Every request gets a small share, which ordinary sets
/// stay far below. One that needs more takes the one large share if it is free; otherwise its set is unknown.
/// So no request ever waits for another's template.
class RenderBudget {
 public:
  /// One request's part, given back when the request ends.
  class Share {
   public:
    explicit Share(RenderBudget& budget) : budget_(budget) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share();

    render::Result render(const model::Object& set, const model::World& world,
                          const render::Sources& sources = {});

   private:
    RenderBudget& budget_;
    bool large_ = false;
    std::size_t steps_spent_ = 0;
  };

 private:
  std::atomic_flag large_share_taken_;
};

}  // namespace appset::webhook
