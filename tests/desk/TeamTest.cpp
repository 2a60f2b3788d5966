#include "core/desk/index/Index.h"
#include "core/desk/team/HandoverReport.h"
#include "core/desk/team/Owners.h"
#include "core/desk/team/Views.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/Failures.h"
#include "tests/support/desk/TestDesk.h"

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;
using namespace std::chrono_literals;

class TeamTest : public QObject {
    Q_OBJECT

    std::atomic<Instant> m_now = *parseTime("2026-05-04T06:00Z");
    const Clock m_clock = [this] { return m_now.load(); };

    void passTime() { m_now = m_now.load() + 1min; }
    static CaseRefs part(const CaseRefs& refs, int first, int count) {
        return {refs.begin() + first, refs.begin() + first + count};
    }

    /// Records a handover, each of whose lines must balance.
    Handover handOver(const TestDesk& desk) {
        must(desk->sync());
        Handover handover = must(makeHandover(*desk));
        must(recordHandover(*desk, handover));
        for (const auto* lines : {&handover.byCause, &handover.byOwner}) {
            Balance total;
            for (const HandoverLine& line : *lines) {
                const Balance& b = line.balance;
                total += b;
                if (b.opening + b.fresh + b.reopened - b.resolved - b.dismissed != b.closing)
                    must<void>(fail(ErrorCode::Conflict, line.title + " does not balance"));
            }
            if (total.figures() != handover.total.figures())
                must<void>(fail(ErrorCode::Conflict, "The lines do not add up to the total"));
        }
        passTime();
        return handover;
    }

private slots:
    void theNextOperatorSeesWhatIsLeftAndWhy() {
        const FailingBank bank({.clock = m_clock});
        const TestDesk night(bank.baseUrl(), {.clock = m_clock});
        bank.failClients(12);
        QCOMPARE(handOver(night).total.closing, 12);
        bank.failClients(400, 13);
        must(night->sync());
        must(addNote(*night, {.cause = LateDateCode}, "The date job ran <b>late</b>"));
        bank.moveDate();
        const CaseRefs cases = night.find();
        night.run(night.plan(part(cases, 0, 395)));
        night.run(night.plan(part(cases, 395, 2), Action::Dismiss));
        must(assignCases(*night, part(cases, 400, 4), "Amina"));

        const Handover handover = handOver(night);
        QCOMPARE(HandoverReport(handover).sum,
                 "12 opening + 400 new + 0 reopened − 395 resolved − 2 dismissed = 15 closing");
        QCOMPARE(handover.byOwner.at(1).title, "Amina");
        QCOMPARE(handover.byOwner.at(1).balance.closing, 4);
        QCOMPARE(handover.runs.size(), 2);

        const TestDesk day(bank.baseUrl(), {.user = "operator2", .stateFolder = night.stateFolder(), .clock = m_clock});
        QCOMPARE(must(notesOn(*day, {.ref = cases.back()})).at(0).user, "operator");
        const Handover next = handOver(day);
        QCOMPARE(next.total.opening, 15);
        QVERIFY_CONTAINS(HandoverReport(next).html(), "ran &lt;b&gt;late");
    }

    void restoredCasesStillBalance() {
        const FailingBank bank({.clock = m_clock});
        const TestDesk desk(bank.baseUrl(), {.clock = m_clock});
        bank.failClients(4);
        const CaseRefs cases = desk.find();
        desk.run(desk.plan(cases, Action::Dismiss));
        QCOMPARE(handOver(desk).total.figures(), (std::array{0, 4, 0, 0, 4, 0}));
        desk.run(desk.plan(part(cases, 0, 3), Action::Restore));
        desk.run(desk.plan(part(cases, 0, 1), Action::Dismiss));
        bank.moveDate();
        // The sender's own retries: of a restored case, and of one that is still dismissed.
        bank.createClient(2);
        bank.createClient(4);
        QCOMPARE(handOver(desk).total.figures(), (std::array{0, 0, 3, 1, 1, 1}));
        QCOMPARE(handOver(desk).total.figures(), (std::array{1, 0, 0, 0, 0, 1}));
    }

    void aCausesOwnerTakesItsNewCases() {
        const FailingBank bank;
        const TestDesk desk(bank.baseUrl());
        bank.failClients(3);
        QCOMPARE(must(assignCases(*desk, part(desk.find(), 0, 1), "Bo")), 1);
        QCOMPARE(must(assignCause(*desk, Queue::Commands, LateDateCode, "Amina")), 2);
        bank.failClients(1, 4);
        QCOMPARE(desk.find("owner:amina").size(), 3);
        QCOMPARE(must(assignCause(*desk, Queue::Commands, LateDateCode, "none")), 3);
        QCOMPARE(desk.find("owner!=none").size(), 1);
        QCOMPARE(desk.journal("action:assign").at(0).before, "Amina");
        QVERIFY_CONTAINS(errorOf(assignCause(*desk, Queue::Commands, "typo", "Bo")), "has the cause");
    }

    void notesAndOwnersSurviveAFreshSync() {
        const FailingBank bank;
        const TestDesk desk(bank.baseUrl());
        bank.failClients(2);
        const CaseRef ref = desk.find().back();
        must(addNote(*desk, {.ref = ref}, "客户已致电"));
        must(assignCases(*desk, {ref}, "Bo"));
        QVERIFY_CONTAINS(errorOf(addNote(*desk, {.ref = ref}, "  ")), "from 1 to");
        must(desk->write([](Index& index) { index.forgetServerLog(); }));
        QCOMPARE(must(notesOn(*desk, {.ref = desk.find("owner:Bo").at(0)})).at(0).text, "客户已致电");
        QVERIFY(must(notesOn(*desk, {.ref = desk.find().front()})).empty());
        QCOMPARE(desk.journal("action:note").size(), 1);
    }

    void viewsAndVisitsAreKept() {
        const FailingBank bank({.clock = m_clock});
        const TestDesk desk(bank.baseUrl(), {.clock = m_clock});
        must(saveView(*desk, {Queue::Commands, "Large", "amount>10"}));
        must(saveView(*desk, {Queue::Commands, "large", "amount>1000"}));
        QVERIFY_CONTAINS(errorOf(saveView(*desk, {Queue::Commands, "Bad", "colour:red"})), "not a filter term");
        QCOMPARE(must(savedViews(*desk)).at(0).filter, "amount>1000");
        must(removeView(*desk, Queue::Commands, "LARGE"));
        QVERIFY(must(savedViews(*desk)).empty());

        bank.failClients(2);
        must(desk->sync());
        QVERIFY(!must(lastVisit(*desk)));
        must(recordVisit(*desk));
        passTime();
        bank.failClients(3, 3);
        QCOMPARE(desk.find(newSince(*must(lastVisit(*desk)), QTimeZone("Asia/Kolkata"))).size(), 3);
    }
};

REDRIVE_SUITE(TeamTest)
#include "TeamTest.moc"
