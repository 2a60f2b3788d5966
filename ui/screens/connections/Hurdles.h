#pragma once

#include "core/client/Connection.h"

#include <functional>

class QWidget;

namespace redrive::ui {

using OnPast = std::function<void(const client::Connection&, const client::Secrets&)>;

/// If the user can get past `refusal`, by trusting a certificate or typing a two-factor code, opens the dialog for
/// that. `onPast` then gets what to try again with.
void offerWayPast(const Error& refusal, const client::Connection& connection, const client::Secrets& secrets,
                  QWidget* parent, const OnPast& onPast);

} // namespace redrive::ui
