#pragma once

#include <QStringList>

#include <vector>

namespace redrive {

/// The engine's 503 for a commit that may have landed.
inline constexpr auto CommitInDoubt = "error.msg.commit.in.doubt";

struct ApiProblem {
    QString code;
    QString message;
    QString parameter;
    QStringList arguments;
};

/// A refusal in Fineract's error envelope. The code that tells what went wrong is usually a problem's.
struct ApiError {
    int status = 500;
    QString code;
    QString message;
    std::vector<ApiProblem> problems;
    /// Decided in code, whatever the settings list. Not part of the envelope.
    bool recoverableByNature = false;

    [[nodiscard]] static ApiError validation(std::vector<ApiProblem> problems);
    [[nodiscard]] static ApiError domainRule(ApiProblem problem);
    [[nodiscard]] static ApiError notFound(ApiProblem problem);
    /// The same code at the top and in the one problem.
    [[nodiscard]] static ApiError plain(int status, ApiProblem problem);

    /// Reads any failed answer, in the envelope or not.
    [[nodiscard]] static ApiError fromAnswer(int status, const QByteArray& body);
    [[nodiscard]] QByteArray envelope() const;

    /// The most specific words that the error has.
    [[nodiscard]] QString summary() const;
    /// Each problem's code once, or else the top one.
    [[nodiscard]] QStringList specificCodes() const;
};

} // namespace redrive
