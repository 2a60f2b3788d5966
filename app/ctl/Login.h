#pragma once

#include "app/ctl/Verb.h"
#include "core/client/Connection.h"

namespace redrive::ctl {

struct Login {
    client::Connection connection;
    client::Secrets secrets;
};

/// Whether an unknown certificate may be trusted by answering a question, which suits only a choice that is saved.
enum class Trust { AsGiven, Ask };

/// --url, --user and the other options that describe a server.
[[nodiscard]] Options addressOptions();
/// The server that those options describe. Its secrets come from the environment alone.
[[nodiscard]] Result<Login> describedLogin(const Arguments& arguments);
/// A saved connection. Its secrets come from the environment, else the keychain.
[[nodiscard]] Result<Login> savedLogin(const QString& name);

/// Calls `attempt` until it gets in, asking on the terminal for what is missing: a password, a two-factor code. With
/// no terminal, the error says which option or variable supplies it.
[[nodiscard]] Result<> signInWith(Login& login, const std::function<Result<>()>& attempt, Trust trust = Trust::AsGiven);

} // namespace redrive::ctl
