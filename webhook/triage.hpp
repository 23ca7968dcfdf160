#pragma once

#include <functional>

#include "webhook/http.hpp"
#include "webhook/metrics.hpp"
#include "webhook/render_budget.hpp"

namespace appset::webhook {

/// Lets `attempt` parse and judge a review if the request has room for that, and otherwise defers it with
/// what it needs. An attempt may be abandoned whenever it uses its budget, so until then it must have no side
/// effect.
HttpResponse triage(const HttpRequest& request, Metrics& metrics,
                    const std::function<HttpResponse(RenderBudget&)>& attempt);

}  // namespace appset::webhook
