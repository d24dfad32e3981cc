//! The results as Markdown tables, padded to read in a terminal too.

use crate::contestants::{Column, Times};
use crate::workloads::{Class, Size};

pub struct Row {
    pub name: &'static str,
    pub class: Class,
    pub size: Size,
    pub times: Times,
}

impl Row {
    /// How many times faster cajeta is than `rival`.
    fn gain(&self, rival: Column) -> Option<f64> {
        Some(self.times.get(&rival)? / self.times.get(&Column::Cajeta)?)
    }

    fn cell(&self, column: Column) -> String {
        let Some(&micros) = self.times.get(&column) else { return String::new() };
        let time = if micros < 100.0 { format!("{micros:.1}") } else { format!("{micros:.0}") };
        match (column, self.gain(column)) {
            (Column::FirstLaunch, _) => format!("{:.0} ms", micros / 1e3),
            (Column::Cajeta, _) if self.is_large_transfer() => {
                format!("{time} ({:.1} GB/s)", self.size.len() as f64 * 4e-3 / micros)
            }
            (Column::Cajeta, _) | (_, None) => time,
            (_, Some(gain)) => format!("{time} ({gain:.2}×)"),
        }
    }

    fn is_large_transfer(&self) -> bool {
        self.class == Class::Runtime && self.size.len() >= 1 << 18
    }

    fn label(&self) -> String {
        match self.class {
            Class::Cpu => format!("{}, {}", self.name, self.size),
            Class::Runtime if self.is_large_transfer() => {
                format!("{}, {} MiB", self.name, self.size.len() >> 18)
            }
            Class::Runtime if !self.name.contains("launch") => {
                format!("{}, {} KiB", self.name, self.size.len() >> 8)
            }
            _ => self.name.into(),
        }
    }
}

pub fn print(rows: &[Row], sizes: &[Size]) {
    println!("Times are in µs. A ratio is that time over cajeta's, so above 1 cajeta is faster.");
    let kernels: Vec<Vec<&Row>> = sizes
        .iter()
        .map(|&size| {
            let is_kernel = |row: &&Row| !matches!(row.class, Class::Runtime | Class::Cpu);
            rows.iter().filter(is_kernel).filter(|row| row.size == size).collect()
        })
        .collect();
    print_summary(&kernels, sizes);
    for (size, rows) in sizes.iter().zip(&kernels) {
        print_times(&format!("Kernels at {size}"), rows);
    }
    for (title, class) in [("Launches and transfers", Class::Runtime), ("The CPU device", Class::Cpu)] {
        print_times(title, &rows.iter().filter(|row| row.class == class).collect::<Vec<_>>());
    }
}

fn print_times(title: &str, rows: &[&Row]) {
    use Column::*;
    let mut columns = vec![Cajeta, Unoptimised, Cuda, CudaLinear, Npp, Cubecl, Rayon, FirstLaunch];
    columns.retain(|column| rows.iter().any(|row| row.times.contains_key(column)));
    let mut lines = vec![line("Workload", columns.iter().map(|column| column.title().into()))];
    lines.extend(rows.iter().map(|row| line(&row.label(), columns.iter().map(|&column| row.cell(column)))));
    print_table(title, &lines);
}

fn print_summary(kernels: &[Vec<&Row>], sizes: &[Size]) {
    use {Class::*, Column::*};
    const ALL: &[Class] = &[Stencil, Sampling, Buffers];
    let mut lines =
        vec![line("Geometric mean of the ratios, unless stated", sizes.iter().map(Size::to_string))];
    let mut add = |label: &str, figure: &dyn Fn(&[&Row]) -> Option<String>| {
        let cells: Vec<_> = kernels.iter().map(|rows| figure(rows)).collect();
        if cells.iter().any(Option::is_some) {
            lines.push(line(label, cells.into_iter().map(Option::unwrap_or_default)));
        }
    };
    add("CUDA, stencils, sampling and buffers", &|rows| mean(rows, ALL, Cuda));
    add("CUDA, stencils", &|rows| mean(rows, &[Stencil], Cuda));
    add("CUDA, sampling", &|rows| mean(rows, &[Sampling], Cuda));
    add("CUDA, buffers", &|rows| mean(rows, &[Buffers], Cuda));
    add("CUDA, the lowest", &|rows| lowest(rows, ALL, Cuda));
    add("CUDA, varied styles", &|rows| mean(rows, &[Varied], Cuda));
    add("CUDA, varied styles, the lowest", &|rows| lowest(rows, &[Varied], Cuda));
    add("CUDA, the three classes and the varied styles", &|rows| {
        mean(rows, &[Stencil, Sampling, Buffers, Varied], Cuda)
    });
    add("CUDA on textures or linear memory, whichever is faster", &|rows| {
        let rows = rows.iter().filter(|row| ALL.contains(&row.class));
        let least =
            |row: &&Row| [Cuda, CudaLinear].into_iter().filter_map(|rival| row.gain(rival)).reduce(f64::min);
        geometric_mean(rows.filter_map(least).collect())
    });
    add("CUDA on linear memory, stencils", &|rows| mean(rows, ALL, CudaLinear));
    add("NPP", &|rows| mean(rows, ALL, Npp));
    add("CubeCL", &|rows| mean(rows, ALL, Cubecl));
    add("Optimiser off", &|rows| mean(rows, ALL, Unoptimised));
    add("Optimiser off, the lowest", &|rows| {
        lowest(rows, &[Stencil, Sampling, Buffers, Varied, Extra], Unoptimised)
    });
    add("Bandwidth of `double`, as a share of CUDA's copy", &|rows| {
        let time = |name, column| rows.iter().find(|row| row.name == name)?.times.get(&column);
        Some(format!("{:.0}%", 100.0 * time("copy", Cuda)? / time("double", Cajeta)?))
    });
    add("Longest first launch", &|rows| {
        let times = rows.iter().filter_map(|row| Some((row.times.get(&FirstLaunch)?, row)));
        let (_, row) = times.max_by(|a, b| a.0.total_cmp(b.0))?;
        Some(format!("{} ({})", row.cell(FirstLaunch), row.name))
    });
    print_table("Summary", &lines);
}

fn gains(rows: &[&Row], classes: &[Class], rival: Column) -> Vec<(f64, &'static str)> {
    let rows = rows.iter().filter(|row| classes.contains(&row.class));
    rows.filter_map(|row| Some((row.gain(rival)?, row.name))).collect()
}

fn mean(rows: &[&Row], classes: &[Class], rival: Column) -> Option<String> {
    geometric_mean(gains(rows, classes, rival).into_iter().map(|(gain, _)| gain).collect())
}

fn geometric_mean(gains: Vec<f64>) -> Option<String> {
    let log_sum = gains.iter().map(|gain| gain.ln()).reduce(|a, b| a + b)?;
    Some(format!("{:.2}× (of {})", (log_sum / gains.len() as f64).exp(), gains.len()))
}

fn lowest(rows: &[&Row], classes: &[Class], rival: Column) -> Option<String> {
    let (gain, name) = gains(rows, classes, rival).into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!("{gain:.2}× ({name})"))
}

fn line(label: &str, cells: impl Iterator<Item = String>) -> Vec<String> {
    std::iter::once(label.to_owned()).chain(cells).collect()
}

/// Prints nothing where there is only the header.
fn print_table(title: &str, lines: &[Vec<String>]) {
    let [header, _, ..] = lines else { return };
    let widths: Vec<usize> = (0..header.len())
        .map(|i| lines.iter().map(|line| line[i].chars().count()).fold(3, usize::max))
        .collect();
    let rule = line("---", widths[1..].iter().map(|_| "--:".into()));
    println!("\n### {title}\n");
    for line in [header, &rule].into_iter().chain(&lines[1..]) {
        let cells = line.iter().zip(&widths).skip(1).map(|(cell, width)| format!(" {cell:>width$} |"));
        println!("| {:<1$} |{2}", line[0], widths[0], cells.collect::<String>());
    }
}
