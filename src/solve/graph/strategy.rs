//! The graph engine as two strategies: one that needs the whole graph, and one that stops at a finite proof.

use super::circuits::CycleSearch;
use super::growing::start;
use super::proofs::Proof;
use super::values::{Labels, Ranks};
use crate::diagnostic::Result;
use crate::game::{Copies, PartKey};
use crate::lower::SumNodes;
use crate::solve::memory::Memory;
use crate::solve::portfolio::{Engine, Goal, Handover, Link, Measure, Role, Step, Strategy, Worker};
use crate::solve::value::{GrundyValue, Outcome};

pub struct WholeGraph;

pub struct GrowingGraph;

impl Strategy for WholeGraph {
    fn name(&self) -> &'static str {
        "the graph engine"
    }

    fn engine(&self) -> Option<Engine> {
        Some(Engine::Graph)
    }

    fn role(&self, _: Goal, _: &[PartKey], _: &mut Worker) -> Role {
        Role::Reserve
    }

    fn takes_cycles(&self) -> bool {
        true
    }

    fn describe(&self, _: PartKey, _: &mut Worker) -> Result<Vec<String>> {
        Ok(vec!["The graph engine: it lists every position and labels them.".to_owned()])
    }

    fn value(&self, part: PartKey, worker: &mut Worker) -> Result<Step<GrundyValue>> {
        Ok(Step::Begun(Box::new(Labels(start(&[part], SumNodes::Split, Copies::AtMostThree, worker)?))))
    }

    fn measure(&self, parts: &[PartKey], worker: &mut Worker) -> Result<Step<Measure>> {
        Ok(Step::Begun(Box::new(Ranks::new(parts, worker))))
    }
}

impl Strategy for GrowingGraph {
    fn name(&self) -> &'static str {
        "retrograde analysis"
    }

    fn engine(&self) -> Option<Engine> {
        Some(Engine::Graph)
    }

    fn role(&self, _: Goal, _: &[PartKey], _: &mut Worker) -> Role {
        Role::Fallback
    }

    fn takes_cycles(&self) -> bool {
        true
    }

    fn handover(&self) -> Option<Handover> {
        Some(|part, (memory, _), worker| match memory.outcome(part) {
            Some(outcome) => worker.memory.outcomes.set(part, outcome.into(), worker.rules, worker.budget),
            None => Ok(()),
        })
    }

    fn describe(&self, _: PartKey, _: &mut Worker) -> Result<Vec<String>> {
        Ok(vec!["Retrograde analysis for the outcome alone, on only as much of the graph as proves it.".to_owned()])
    }

    fn outcome(&self, parts: &[PartKey], worker: &mut Worker) -> Result<Step<Outcome>> {
        Proof::begin(parts, false, Memory::position_outcome, worker)
    }

    fn remoteness(&self, parts: &[PartKey], worker: &mut Worker) -> Result<Step<u32>> {
        Proof::begin(parts, true, |memory, position| memory.remoteness.get(position).checked_sub(1), worker)
    }

    fn cycle(&self, parts: &[PartKey], of_parts: bool, worker: &mut Worker) -> Result<Step<Vec<Link>>> {
        Ok(Step::Begun(Box::new(CycleSearch::new(parts, of_parts, worker)?)))
    }

    fn measure(&self, parts: &[PartKey], worker: &mut Worker) -> Result<Step<Measure>> {
        let found = |memory: &Memory, position| (memory.remoteness.get(position) != 0).then_some(Measure::Remoteness);
        Proof::begin(parts, true, found, worker)
    }
}
