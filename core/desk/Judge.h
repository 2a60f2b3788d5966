#pragma once

#include "core/desk/Verdict.h"

#include <unordered_map>

namespace redrive::desk {

class Index;

/// Gives verdicts against one state of the index. Lists, plans and the last look before sending all ask it.
class Judge {
public:
    struct Terms {
        Decisions decisions;
        bool inBulk = false;
        bool edited = false;
        RunId run = RunId::None; ///< Whose own hold on a case does not block it.
    };
    struct Rights {
        bool mayMake = false;
        bool mayCheck = false;
        bool skipsChecker = false;
    };

    Judge(Index& index, Terms terms);
    explicit Judge(Index& index) : Judge(index, Terms{}) {}

    [[nodiscard]] Reason operator()(const Case& subject, Action action) const;
    [[nodiscard]] Reason outlook(const Case& subject) const { return (*this)(subject, mainAction(subject.queue)); }

    [[nodiscard]] Rights rightsFor(SharedText permission) const;
    [[nodiscard]] bool isDateAhead(const Case& subject) const;
    /// Whether a request that has no key to protect it may still be running on the server.
    [[nodiscard]] bool mayStillRun(const Case& subject) const;

    Index& index;
    const client::Server& server;
    const Instant now;
    const Terms terms;

private:
    /// A list asks for the same few permissions a hundred thousand times.
    mutable std::unordered_map<SharedText, Rights> m_rights;
};

} // namespace redrive::desk
