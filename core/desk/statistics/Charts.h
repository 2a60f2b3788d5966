#pragma once

#include "core/desk/statistics/Chart.h"

namespace redrive::desk {

class Index;

enum class ChartKind { Failures, Causes, RetryRate, RetrySuccess, Attempts, TimeToResolve };
inline constexpr std::array AllChartKinds{ChartKind::Failures,     ChartKind::Causes,   ChartKind::RetryRate,
                                          ChartKind::RetrySuccess, ChartKind::Attempts, ChartKind::TimeToResolve};
/// "retry-rate"
[[nodiscard]] QString nameOf(ChartKind kind);

/// The two rates are read from the command log, and so are about Commands whichever queue is given.
[[nodiscard]] Result<Chart> makeChart(Desk& desk, ChartKind kind, Queue queue, Range range);
[[nodiscard]] Chart chartOf(Index& index, ChartKind kind, Queue queue, Range range);

} // namespace redrive::desk
