//! Chooses a few colours to stand for many.

/// Red, green and blue at the VGA's six bits.
pub(super) type Shade = [u8; 3];

/// Colours that one is to stand for, each with its number of pixels.
struct ColourBox {
    members: Vec<(Shade, u64)>,
    mean: [f64; 3],
    /// The squared error in each channel.
    spread: [f64; 3],
}

impl ColourBox {
    fn new(members: Vec<(Shade, u64)>) -> Self {
        let sum = |term: &dyn Fn(Shade) -> f64| {
            members.iter().map(|&(shade, count)| term(shade) * count as f64).sum::<f64>()
        };
        let mean = [0, 1, 2].map(|channel| sum(&|it| it[channel].into()) / sum(&|_| 1.0));
        let spread = [0, 1, 2].map(|at| sum(&|it| (f64::from(it[at]) - mean[at]).powi(2)));
        Self { members, mean, spread }
    }

    fn error(&self) -> f64 {
        self.spread.iter().sum()
    }

    /// At the mean of the channel in which it varies most.
    fn split(self) -> [Self; 2] {
        let widest = (0..3).max_by(|&a, &b| self.spread[a].total_cmp(&self.spread[b])).unwrap_or(0);
        let is_low = |(shade, _): &(Shade, u64)| f64::from(shade[widest]) <= self.mean[widest];
        let (low, high) = self.members.iter().copied().partition(is_low);
        [low, high].map(Self::new)
    }
}

/// At most `most` colours: these if they are few enough, and otherwise the means of boxes, of which
/// the one with the greatest error is split each time.
pub(super) fn reduce(counts: Vec<(Shade, u64)>, most: usize) -> Vec<Shade> {
    if counts.len() <= most {
        return counts.into_iter().map(|(shade, _)| shade).collect();
    }
    let mut boxes = vec![ColourBox::new(counts)];
    while boxes.len() < most {
        boxes.sort_by(|a, b| a.error().total_cmp(&b.error()));
        let worst = boxes.pop();
        boxes.extend(worst.into_iter().flat_map(ColourBox::split));
    }
    boxes.iter().take(most).map(|it| it.mean.map(|level| level.round() as u8)).collect()
}

/// The index of the colour that is most like `shade`.
pub(super) fn nearest(palette: &[Shade], shade: Shade) -> u8 {
    let distance = |other: &Shade| -> u32 {
        other.iter().zip(shade).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    palette.iter().zip(0..=255).min_by_key(|(other, _)| distance(other)).map_or(0, |it| it.1)
}
