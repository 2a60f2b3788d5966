#pragma once

#include "ui/models/Session.h"

namespace redrive::ui {

/// A question that is put to the desk again and again. One is under way at a time, and of those that wait only the
/// latest is kept, so a slow answer never builds a backlog. Answers stop when the parent is gone.
class Query : public QObject {
public:
    Query(Session& session, QObject* parent) : QObject(parent), m_session(session) {}

    /// A new question: the answer to an earlier one is dropped.
    template <class Work, class Handler> void ask(Work work, Handler handler) {
        drop();
        askAgain(std::move(work), std::move(handler));
    }

    /// The same question on newer data: the answer under way still counts, or steady change would starve the screen.
    template <class Work, class Handler> void askAgain(Work work, Handler handler) {
        m_next = [this, work = std::move(work), handler = std::move(handler), generation = m_generation] {
            m_session.read(this, work, [this, handler, generation](auto&& answer) {
                m_busy = false;
                startNext();
                if (generation == m_generation)
                    handler(std::forward<decltype(answer)>(answer));
            });
        };
        startNext();
    }

    /// No answer comes to what has been asked so far. Returns whether there was any to come.
    bool drop() {
        ++m_generation;
        m_next = {};
        return m_busy;
    }

private:
    void startNext() {
        if (m_busy || !m_next)
            return;
        m_busy = true;
        std::exchange(m_next, {})();
    }

    Session& m_session;
    std::function<void()> m_next;
    int m_generation = 0;
    bool m_busy = false;
};

} // namespace redrive::ui
