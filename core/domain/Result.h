#pragma once

#include <QString>

#include <expected>

namespace redrive {

enum class ErrorCode {
    InvalidInput,
    NotFound,
    Conflict,     ///< Someone else got there first.
    SignIn,       ///< The server refused the credentials.
    SecondFactor, ///< The password is right, and the server wants a two-factor code too.
    Untrusted,    ///< The server's certificate could not be verified.
    NoPermission, ///< Signed in, but not allowed to do this.
    Refused,      ///< The server understood, and said no.
    Unavailable,
    OutcomeUnknown,
    Storage,
};

struct Error {
    ErrorCode code = ErrorCode::InvalidInput;
    QString message; ///< For the user: what happened and, where known, what to do.
};

template <class T = void> using Result = std::expected<T, Error>;

[[nodiscard]] inline std::unexpected<Error> fail(ErrorCode code, QString message) {
    return std::unexpected(Error{code, std::move(message)});
}

[[nodiscard]] inline std::unexpected<Error> fail(Error error) {
    return std::unexpected(std::move(error));
}

} // namespace redrive
